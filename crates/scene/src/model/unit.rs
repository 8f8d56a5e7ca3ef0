//! Units of length.

/// What a length of 1 stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(missing_docs, reason = "the names say it all")]
#[non_exhaustive]
pub enum Unit {
    Micron,
    Millimeter,
    Centimeter,
    Inch,
    Foot,
    Meter,
}

impl Unit {
    /// From the shortest on.
    pub const ALL: [Self; 6] =
        [Self::Micron, Self::Millimeter, Self::Centimeter, Self::Inch, Self::Foot, Self::Meter];

    /// As 3MF spells it.
    pub fn name(self) -> &'static str {
        ["micron", "millimeter", "centimeter", "inch", "foot", "meter"][self as usize]
    }

    /// What follows a number.
    pub fn symbol(self) -> &'static str {
        ["µm", "mm", "cm", "in", "ft", "m"][self as usize]
    }

    /// Its length in metres.
    pub fn meters(self) -> f64 {
        [1e-6, 1e-3, 1e-2, 0.0254, 0.3048, 1.0][self as usize]
    }
}
