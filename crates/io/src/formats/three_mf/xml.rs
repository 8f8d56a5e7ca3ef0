//! The tags of an XML document, one after another. No entity of the document's own is expanded.

use std::cell::Cell;
use std::str::FromStr;

use quick_xml::Reader;
use quick_xml::events::{BytesStart, Event};

use crate::limits::Budget;
use crate::{Cause, text};

pub(super) struct Tag<'a> {
    start: BytesStart<'a>,
    /// What follows it. A visitor may take whole elements off its front.
    pub rest: Cell<&'a [u8]>,
}

/// Calls `visit` with each opening tag, and how many enclose it.
pub(super) fn for_each_tag(
    file: &[u8],
    budget: &mut Budget,
    mut visit: impl FnMut(&Tag, usize, &mut Budget) -> Result<(), Cause>,
) -> Result<(), Cause> {
    let file = text::unmarked(file);
    let text = text::name(&file);
    let (mut reader, mut depth) = (Reader::from_str(&text), 0_usize);
    for nth in 0_u64.. {
        let event = reader.read_event().map_err(Cause::invalid)?;
        let opens = matches!(event, Event::Start(_));
        match event {
            Event::Empty(start) | Event::Start(start) => {
                let tag = Tag { start, rest: Cell::new(reader.get_ref()) };
                visit(&tag, depth, budget)?;
                (*reader.get_mut(), depth) = (tag.rest.get(), depth + usize::from(opens));
            }
            Event::End(_) => depth = depth.saturating_sub(1),
            Event::Eof => break,
            _ => {}
        }
        if nth % (1 << 16) == 0 {
            budget.check_time()?;
        }
    }
    if depth == 0 { Ok(()) } else { Err(Cause::invalid("it is cut off")) }
}

impl Tag<'_> {
    /// Without its prefix.
    pub fn name(&self) -> &[u8] {
        self.start.local_name().into_inner().as_bytes()
    }

    /// Calls `visit` with each attribute's name, without its prefix, and its value as it is written.
    pub fn for_each_attribute(
        &self,
        mut visit: impl FnMut(&[u8], &[u8]) -> Result<(), Cause>,
    ) -> Result<(), Cause> {
        self.start.attributes().with_checks(false).try_for_each(|attribute| {
            let attribute = attribute.map_err(Cause::invalid)?;
            visit(attribute.key.local_name().into_inner().as_bytes(), attribute.value.as_bytes())
        })
    }

    pub fn text(&self, name: &str) -> Option<String> {
        let mut attributes = self.start.attributes();
        let mut attributes = attributes.with_checks(false).map_while(Result::ok);
        let found = attributes.find(|attribute| attribute.key.local_name().into_inner() == name)?;
        Some(quick_xml::escape::unescape(&found.value).map_or_else(|_| found.value.to_string(), Into::into))
    }

    pub fn number<T: FromStr>(&self, name: &str) -> Result<Option<T>, Cause> {
        self.text(name).map(|text| number(text.as_bytes())).transpose()
    }

    pub fn required<T: FromStr>(&self, name: &str) -> Result<T, Cause> {
        self.number(name)?.ok_or_else(|| self.lacks(name))
    }

    pub fn numbers<T: FromStr>(&self, name: &str) -> Result<Vec<T>, Cause> {
        self.text(name).unwrap_or_default().split_whitespace().map(|word| number(word.as_bytes())).collect()
    }

    /// Takes the next element if it is empty and spelled plainly: each of `pieces` is followed by a number, for `parse`.
    /// Meshes are millions of these, and this reads them several times as fast.
    #[inline(always)]
    pub fn take_plain<T: Copy + Default>(
        &self,
        pieces: [&[u8]; 3],
        parse: impl Fn(&[u8]) -> Option<(T, usize)>,
    ) -> Option<[T; 3]> {
        let (mut rest, mut numbers) = (self.rest.get().trim_ascii_start(), [T::default(); 3]);
        for (piece, number) in pieces.into_iter().zip(&mut numbers) {
            rest = rest.strip_prefix(piece)?;
            let (value, len) = parse(rest)?;
            (*number, rest) = (value, rest[len..].strip_prefix(b"\"")?);
        }
        self.rest.set(rest.trim_ascii_start().strip_prefix(b"/>")?);
        Some(numbers)
    }

    pub fn lacks(&self, attribute: &str) -> Cause {
        Cause::invalid(format_args!("a <{}> has no usable {attribute}", text::name(self.name())))
    }
}

pub(super) fn number<T: FromStr>(word: &[u8]) -> Result<T, Cause> {
    let parsed = str::from_utf8(word.trim_ascii()).ok().and_then(|word| word.parse().ok());
    parsed.ok_or_else(|| Cause::invalid(format_args!("expected a number, but found {}", text::quoted(word))))
}
