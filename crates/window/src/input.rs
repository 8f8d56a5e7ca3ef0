//! Turns winit's raw input into clicks, drags and keys.

use std::mem;
use std::path::PathBuf;

use rastrum_math::{DVec2, dvec2};
use winit::event::{KeyEvent, MouseButton, MouseScrollDelta, WindowEvent};
use winit::keyboard::{self, KeyCode, NamedKey, PhysicalKey};

use crate::{Button, Event, Key, Modifiers};

/// A hand that clicks moves a little: up to this many pixels, before the display's scale, it is not a drag.
const CLICK_SLACK: f64 = 3.0;
/// How far a touchpad scrolls for one notch of a wheel, before the display's scale.
const PIXELS_PER_NOTCH: f64 = 40.0;
/// How many notches a pinch to twice the size is worth, about.
const NOTCHES_PER_PINCH: f64 = 8.0;

#[derive(Default)]
pub(crate) struct Input {
    modifiers: Modifiers,
    position: DVec2,
    is_inside: bool,
    press: Option<Press>,
    /// What the app last heard.
    hover: Option<DVec2>,
    dropped: Vec<PathBuf>,
}

struct Press {
    button: Button,
    start: DVec2,
    is_drag: bool,
}

impl Input {
    /// What `event` means at once, if anything.
    pub fn translate(&mut self, event: WindowEvent, scale: f64) -> Option<Event> {
        match event {
            WindowEvent::CursorMoved { position, .. } => {
                return self.move_to(dvec2(position.x, position.y), scale);
            }
            WindowEvent::MouseInput { state, button, .. } => {
                let button = match button {
                    MouseButton::Left => Button::Left,
                    MouseButton::Middle => Button::Middle,
                    MouseButton::Right => Button::Right,
                    _ => return None,
                };
                if !state.is_pressed() {
                    return self.release(button);
                }
                self.press(button);
            }
            WindowEvent::MouseWheel { delta, .. } => {
                return Some(Event::Zoom(match delta {
                    MouseScrollDelta::LineDelta(_, notches) => notches.into(),
                    MouseScrollDelta::PixelDelta(pixels) => pixels.y / (PIXELS_PER_NOTCH * scale),
                }));
            }
            WindowEvent::PinchGesture { delta, .. } if delta.is_finite() => {
                return Some(Event::Zoom(delta * NOTCHES_PER_PINCH));
            }
            // Synthetic presses are of keys that were down as the window gained focus, such as the Enter that
            // started the program.
            WindowEvent::KeyboardInput { event, is_synthetic: false, .. } if event.state.is_pressed() => {
                let (modifiers, is_repeat) = (self.modifiers, event.repeat);
                return Some(Event::Key { key: key(&event, modifiers)?, modifiers, is_repeat });
            }
            WindowEvent::ModifiersChanged(modifiers) => {
                let held = modifiers.state();
                let control = held.control_key() || held.super_key();
                self.modifiers = Modifiers { shift: held.shift_key(), control, alt: held.alt_key() };
            }
            WindowEvent::CursorLeft { .. } => self.is_inside = false,
            // The release will go to another window.
            WindowEvent::Focused(false) => self.press = None,
            WindowEvent::DroppedFile(path) => self.dropped.push(path),
            _ => {}
        }
        None
    }

    /// What a batch of events adds up to. A mouse reports up to a thousand moves a second, and only the last
    /// is worth a pick.
    pub fn settle(&mut self) -> impl Iterator<Item = Event> + use<> {
        let is_dragging = self.press.as_ref().is_some_and(|press| press.is_drag);
        let hover = (self.is_inside && !is_dragging).then_some(self.position);
        let moved = (mem::replace(&mut self.hover, hover) != hover).then_some(Event::Hover(hover));
        let dropped = Some(mem::take(&mut self.dropped)).filter(|paths| !paths.is_empty());
        moved.into_iter().chain(dropped.map(Event::Dropped))
    }

    fn move_to(&mut self, position: DVec2, scale: f64) -> Option<Event> {
        let before = mem::replace(&mut self.position, position);
        self.is_inside |= self.press.is_none();
        let press = self.press.as_mut()?;
        let delta = position - if press.is_drag { before } else { press.start };
        press.is_drag |= delta.length() > CLICK_SLACK * scale;
        press.is_drag.then_some(Event::Drag { button: press.button, delta, modifiers: self.modifiers })
    }

    fn press(&mut self, button: Button) {
        self.press.get_or_insert(Press { button, start: self.position, is_drag: false });
    }

    fn release(&mut self, button: Button) -> Option<Event> {
        let press = self.press.take_if(|press| press.button == button)?;
        (!press.is_drag).then_some(Event::Click { button, position: self.position })
    }
}

fn key(event: &KeyEvent, modifiers: Modifiers) -> Option<Key> {
    use KeyCode as Code;
    use NamedKey::{F1, F2, F3, F4, F5, F6, F7, F8, F9, F10, F11, F12};
    #[rustfmt::skip]
    const NUMBER_PAD: [KeyCode; 10] = [
        Code::Numpad0, Code::Numpad1, Code::Numpad2, Code::Numpad3, Code::Numpad4,
        Code::Numpad5, Code::Numpad6, Code::Numpad7, Code::Numpad8, Code::Numpad9,
    ];
    const FUNCTIONS: [NamedKey; 12] = [F1, F2, F3, F4, F5, F6, F7, F8, F9, F10, F11, F12];

    if let Some(digit) = NUMBER_PAD.iter().position(|&code| event.physical_key == PhysicalKey::Code(code)) {
        return Some(Key::Char(char::from(b'0' + digit as u8)));
    }
    Some(match &event.logical_key {
        keyboard::Key::Character(text) if modifiers.shift => Key::Char(text.to_uppercase().chars().next()?),
        keyboard::Key::Character(text) => Key::Char(text.to_lowercase().chars().next()?),
        keyboard::Key::Named(name) => match name {
            NamedKey::Space => Key::Char(' '),
            NamedKey::Enter => Key::Enter,
            NamedKey::Escape => Key::Escape,
            NamedKey::Tab => Key::Tab,
            NamedKey::Backspace => Key::Backspace,
            NamedKey::ArrowLeft => Key::Left,
            NamedKey::ArrowRight => Key::Right,
            NamedKey::ArrowUp => Key::Up,
            NamedKey::ArrowDown => Key::Down,
            NamedKey::Home => Key::Home,
            NamedKey::End => Key::End,
            NamedKey::PageUp => Key::PageUp,
            NamedKey::PageDown => Key::PageDown,
            _ => Key::Function(FUNCTIONS.iter().position(|function| function == name)? as u8 + 1),
        },
        _ => return None,
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn pressed_at(position: DVec2) -> Input {
        let mut input = Input::default();
        input.move_to(position, 1.0);
        input.press(Button::Left);
        input
    }

    #[test]
    fn a_shaky_click_is_a_click() {
        let mut input = pressed_at(dvec2(10.0, 10.0));
        assert_eq!(input.move_to(dvec2(12.0, 11.0), 1.0), None);
        let click = Event::Click { button: Button::Left, position: dvec2(12.0, 11.0) };
        assert_eq!(input.release(Button::Left), Some(click));
    }

    #[test]
    fn a_drag_reports_the_whole_way_and_is_no_click_even_if_it_comes_back() {
        let mut input = pressed_at(dvec2(10.0, 10.0));
        let deltas = [12.0, 20.0, 10.0].map(|x| match input.move_to(dvec2(x, 10.0), 1.0) {
            Some(Event::Drag { delta, .. }) => delta.x,
            _ => 0.0,
        });
        assert_eq!(deltas, [0.0, 10.0, -10.0]);
        assert_eq!(input.settle().count(), 0);
        assert_eq!(input.release(Button::Left), None);
        assert_eq!(input.settle().collect::<Vec<_>>(), [Event::Hover(Some(dvec2(10.0, 10.0)))]);
    }

    #[test]
    fn a_second_button_does_not_end_a_drag() {
        let mut input = pressed_at(DVec2::ZERO);
        input.press(Button::Right);
        assert_eq!(input.release(Button::Right), None);
        assert!(matches!(
            input.move_to(DVec2::splat(9.0), 1.0),
            Some(Event::Drag { button: Button::Left, .. })
        ));
    }
}
