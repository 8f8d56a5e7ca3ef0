//! The code in the README and the guide, as documentation tests.

#[doc = include_str!("../../README.md")]
#[cfg(doctest)]
struct Readme;

#[doc = include_str!("../guide.md")]
#[cfg(doctest)]
struct Guide;
