//! What the user did.

use std::path::PathBuf;

use rastrum_math::{DVec2, UVec2};

/// Something that an [`App`](crate::App) may respond to.
///
/// Positions and distances are in the frame's own pixels, from its top left.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Event {
    /// Frames have this size from now on. It comes before any other event, and neither side is 0.
    Resized(UVec2),
    /// The pointer rests here, or with `None` has left the window or begun a drag.
    Hover(Option<DVec2>),
    /// A button went down and up again in one place.
    Click {
        /// Which button.
        button: Button,
        /// Where the pointer is.
        position: DVec2,
    },
    /// The pointer moved with a button down.
    Drag {
        /// The button that went down first.
        button: Button,
        /// How far it moved.
        delta: DVec2,
        /// The keys that are held.
        modifiers: Modifiers,
    },
    /// The wheel turned by this many notches, or a touchpad was scrolled or pinched as much. Above 0 is inwards.
    Zoom(f64),
    /// A key went down.
    Key {
        /// Which key.
        key: Key,
        /// The keys that are held with it.
        modifiers: Modifiers,
        /// Whether it has been down for a while, and the keyboard is repeating it.
        is_repeat: bool,
    },
    /// These files were dropped on the window together. This never comes on Wayland.
    Dropped(Vec<PathBuf>),
    /// A [`Waker`](crate::Waker) was used.
    Woken,
}

/// A button of the mouse.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(missing_docs, reason = "the names say it all")]
pub enum Button {
    Left,
    Middle,
    Right,
}

/// A key, by what it means in the user's layout.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[expect(missing_docs, reason = "the names say it all")]
pub enum Key {
    /// A key that types this, or a space. A letter is a capital only with Shift, whatever Caps Lock says,
    /// and the number pad gives digits, whatever Num Lock says.
    Char(char),
    /// F1 to F12.
    Function(u8),
    Enter,
    Escape,
    Tab,
    Backspace,
    Left,
    Right,
    Up,
    Down,
    Home,
    End,
    PageUp,
    PageDown,
}

/// The keys that change what others mean.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Modifiers {
    /// Shift.
    pub shift: bool,
    /// Control, or the Command or Windows key.
    pub control: bool,
    /// Alt or Option.
    pub alt: bool,
}
