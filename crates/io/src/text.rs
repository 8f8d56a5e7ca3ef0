//! Words, numbers and lines, for the text formats. It works on bytes, since exporters use any encoding for names.

use std::borrow::Cow;
use std::fmt::Display;
use std::ops::Range;

use encoding_rs::{Encoding, UTF_8, WINDOWS_1252};
use rastrum_math::DVec3;

use crate::Cause;

pub(crate) const COLOR_CODE: &str = "a terminal's colour code is in the way; save the file as plain text";

/// The text in `file`, without its byte order mark, and with ASCII as single bytes.
pub(crate) fn unmarked(file: &[u8]) -> Cow<'_, [u8]> {
    match Encoding::for_bom(file) {
        None => file.into(),
        Some((encoding, mark)) if encoding == UTF_8 => file[mark..].into(),
        Some((encoding, _)) => encoding.decode(file).0.into_owned().into_bytes().into(),
    }
}

/// A name from a file, in UTF-8 or else Latin-1.
pub(crate) fn name(bytes: &[u8]) -> Cow<'_, str> {
    str::from_utf8(bytes).map_or_else(|_| WINDOWS_1252.decode_without_bom_handling(bytes).0, Cow::Borrowed)
}

/// `bytes` in quotes for a message, cut short if need be.
pub(crate) fn quoted(bytes: &[u8]) -> String {
    const LONGEST: usize = 40;
    format!(
        "\"{}{}\"",
        name(&bytes[..bytes.len().min(LONGEST)]),
        if bytes.len() > LONGEST { "..." } else { "" }
    )
}

/// Cuts `text[start..]` into ranges for threads, each time before a line that `may_start` one.
pub(crate) fn chunks(text: &[u8], mut start: usize, may_start: impl Fn(Words) -> bool) -> Vec<Range<usize>> {
    const CHUNK: usize = 1 << 18;
    let mut ranges = Vec::new();
    while start < text.len() {
        let mut words = Words::new(text, (start + CHUNK).min(text.len())..text.len());
        loop {
            words.next_line();
            let is_continued = text[..words.at].trim_ascii_end().ends_with(b"\\");
            words.skip_blank_lines();
            if words.is_done() || (!is_continued && may_start(words)) {
                break;
            }
        }
        ranges.push(start..words.at);
        start = words.at;
    }
    ranges
}

/// A place in a text. Lines end in LF, CR or both, `#` starts a comment, and `\` continues a line.
#[derive(Clone, Copy)]
pub(crate) struct Words<'a> {
    /// From the start of the file, so that an error can count its line.
    text: &'a [u8],
    at: usize,
}

impl<'a> Words<'a> {
    pub fn new(text: &'a [u8], range: Range<usize>) -> Self {
        Self { text: &text[..range.end], at: range.start }
    }

    pub fn offset(&self) -> usize {
        self.at
    }

    pub fn is_done(&self) -> bool {
        self.at >= self.text.len()
    }

    #[inline]
    fn rest(&self) -> &'a [u8] {
        self.text.get(self.at..).unwrap_or_default()
    }

    #[inline]
    fn peek(&self) -> u8 {
        self.text.get(self.at).copied().unwrap_or(b'\n')
    }

    /// Steps over `byte` if it comes next.
    #[inline]
    pub fn take(&mut self, byte: u8) -> bool {
        let found = self.peek() == byte;
        self.at += usize::from(found);
        found
    }

    /// Moves to the line's next word, if it has one.
    #[inline(always)]
    pub fn has_word(&mut self) -> bool {
        loop {
            match self.peek() {
                b'\n' | b'\r' | b'#' => return false,
                b'\\' => match self.after_continuation() {
                    Some(at) => self.at = at,
                    None => return true,
                },
                0..=b' ' => self.at += 1,
                _ => return true,
            }
        }
    }

    /// Where the line goes on, if the backslash here ends it. It takes a copy, so that `self` stays in registers.
    #[cold]
    fn after_continuation(mut self) -> Option<usize> {
        let blanks = self.rest()[1..].iter().take_while(|byte| matches!(byte, b' ' | b'\t')).count();
        let ends_line = matches!(self.rest().get(1 + blanks), None | Some(b'\n' | b'\r'));
        if ends_line {
            self.next_line();
            // Where line ends were doubled, the numbers go on after a blank line.
            let gap = self.rest().len() - self.rest().trim_ascii_start().len();
            if matches!(self.rest().get(gap), Some(b'0'..=b'9' | b'-' | b'.')) {
                self.at += gap;
            }
        }
        ends_line.then_some(self.at)
    }

    /// Whether a number that stops here is a whole word.
    #[inline]
    pub fn at_word_end(&self) -> bool {
        matches!(self.peek(), 0..=b' ' | b'#' | b'\\')
    }

    /// The line's next word, or nothing at its end.
    #[inline]
    pub fn word(&mut self) -> &'a [u8] {
        let rest = if self.has_word() { self.rest() } else { &[] };
        let word = &rest[..rest.iter().take_while(|&&byte| byte > b' ').count()];
        self.at += word.len();
        word
    }

    /// The line's next word in lower case, or nothing if it is longer than any keyword.
    pub fn keyword<'b>(&mut self, buffer: &'b mut [u8; 24]) -> &'b [u8] {
        let word = self.word();
        let keyword = buffer.get_mut(..word.len()).unwrap_or_default();
        keyword.iter_mut().zip(word).for_each(|(lower, byte)| *lower = byte.to_ascii_lowercase());
        keyword
    }

    /// Checks that the word here is not the rest of a terminal's colour code, which would hide a keyword.
    #[inline]
    pub fn check_uncolored(self) -> Result<(), Cause> {
        if self.text[..self.at].ends_with(b"\x1b") { Err(self.error(COLOR_CODE)) } else { Ok(()) }
    }

    /// Checks a statement that is about to be skipped as unknown: it must not be one of the `keywords` with
    /// characters that editors do not show, such as a non-breaking space, since geometry would be lost unseen.
    pub fn check_unknown(mut self, keywords: &[&str]) -> Result<(), Cause> {
        self.check_uncolored()?;
        let start = self;
        let word = self.word();
        let is_disguised = |keyword: &&str| {
            let shown = word.split(|byte| !byte.is_ascii()).find(|part| !part.is_empty());
            shown.is_some_and(|shown| shown.eq_ignore_ascii_case(keyword.as_bytes()))
        };
        match keywords.iter().copied().find(|keyword| !word.is_ascii() && is_disguised(keyword)) {
            Some(keyword) => {
                Err(start.error(format_args!("\"{keyword}\" is joined to a non-breaking space or the like")))
            }
            None => Ok(()),
        }
    }

    /// The rest of the line, trimmed. A name may hold `#`, so only one between blanks starts a comment here.
    pub fn rest_of_line(&mut self) -> &'a [u8] {
        let rest = self.rest();
        let line = &rest[..memchr::memchr2(b'\n', b'\r', rest).unwrap_or(rest.len())];
        self.at += line.len();
        let comment = line.windows(3).position(|three| matches!(three, [b' ' | b'\t', b'#', b' ' | b'\t']));
        line[..comment.unwrap_or(line.len())].trim_ascii()
    }

    /// Moves to the start of the next line.
    #[inline]
    pub fn next_line(&mut self) {
        if !matches!(self.peek(), b'\n' | b'\r') {
            self.at += memchr::memchr2(b'\n', b'\r', self.rest()).unwrap_or(self.rest().len());
        }
        self.take(b'\r');
        self.take(b'\n');
        self.at = self.at.min(self.text.len());
    }

    /// Moves to the next word, on whichever line, and says whether there is one.
    #[inline]
    pub fn skip_blank_lines(&mut self) -> bool {
        while !self.has_word() {
            if self.is_done() {
                return false;
            }
            self.next_line();
        }
        true
    }

    /// The line's next word as a number, if it is one.
    #[inline]
    pub fn try_number(&mut self) -> Option<f64> {
        self.has_word();
        if let Ok((number, len)) = fast_float2::parse_partial(self.rest()) {
            let after = Self { at: self.at + len, ..*self };
            if after.at_word_end() && after.peek() != b'#' {
                *self = after;
                return Some(number);
            }
        }
        let (number, len) = unusual_number({ *self }.word())?;
        self.at += len;
        Some(number)
    }

    #[inline]
    pub fn number(&mut self) -> Result<f64, Cause> {
        self.try_number().ok_or_else(|| self.expected("a number"))
    }

    #[inline]
    pub fn vector(&mut self) -> Result<DVec3, Cause> {
        Ok(DVec3::new(self.number()?, self.number()?, self.number()?))
    }

    /// The whole number of up to 18 digits that starts just here, if one does.
    #[inline(always)]
    pub fn integer(&mut self) -> Option<i64> {
        if let Some((value, len)) = self.rest().first_chunk().and_then(short_integer) {
            self.at += len;
            return Some(value.into());
        }
        let is_negative = self.peek() == b'-';
        let start = self.at + usize::from(is_negative || self.peek() == b'+');
        let (mut end, mut value) = (start, 0_i64);
        while let Some(digit @ 0..=9) = self.text.get(end).map(|byte| byte.wrapping_sub(b'0')) {
            value = value.wrapping_mul(10).wrapping_add(digit.into());
            end += 1;
        }
        (1..=18).contains(&(end - start)).then(|| {
            self.at = end;
            if is_negative { -value } else { value }
        })
    }

    /// The error that the next word is not `what`.
    #[cold]
    pub fn expected(mut self, what: &str) -> Cause {
        let found = match self.word() {
            [] if self.is_done() => "the end of the file".into(),
            [] => "the end of the line".into(),
            word if word.contains(&b',') => {
                format!("{}; write blanks between numbers", quoted(word))
            }
            word => quoted(word),
        };
        self.error(format_args!("expected {what}, found {found}"))
    }

    /// An error on this line.
    #[cold]
    pub fn error(self, message: impl Display) -> Cause {
        let before = &self.text[..self.at.min(self.text.len())];
        let ends = memchr::memchr2_iter(b'\n', b'\r', before);
        let line = 1 + ends.filter(|&end| !before[..=end].ends_with(b"\r\n")).count();
        Cause::invalid(format_args!("line {line}: {message}"))
    }
}

/// The value and length of a `word` that some language or locale prints for a number.
#[cold]
fn unusual_number(word: &[u8]) -> Option<(f64, usize)> {
    // Microsoft's C library has printed "1.#QNAN", "-1.#IND" and "-nan(ind)".
    if matches!(
        word.strip_prefix(b"-").or(word.strip_prefix(b"+")).unwrap_or(word),
        [b'1', b'.' | b',', b'#', ..] | [b'n' | b'N', b'a' | b'A', b'n' | b'N', ..]
    ) {
        return Some((f64::NAN, word.len()));
    }
    let word = word.split(|&byte| byte == b'#').next().filter(|word| word.len() <= 64)?;
    // A comma between digits is a decimal point, and D is Fortran's exponent.
    let (mut buffer, digits) = ([0; 64], word.strip_suffix(b",").unwrap_or(word));
    for (usual, &byte) in buffer.iter_mut().zip(digits) {
        *usual = match byte {
            b',' => b'.',
            b'd' | b'D' => b'e',
            other => other,
        };
    }
    Some((fast_float2::parse(&buffer[..digits.len()]).ok()?, word.len()))
}

/// The value and length of the one to seven digits that start `bytes`, found without a branch for each.
#[inline(always)]
fn short_integer(bytes: &[u8; 8]) -> Option<(u32, usize)> {
    const EACH: u64 = 0x0101_0101_0101_0101;
    let digits = u64::from_le_bytes(*bytes) ^ (0x30 * EACH);
    // A carry can only spoil the bytes after the first that is no digit.
    let len = ((digits | digits.wrapping_add(6 * EACH)) & (0xf0 * EACH)).trailing_zeros() / 8;
    (1..8).contains(&len).then(|| {
        let ones = digits << (64 - 8 * len);
        let pairs = (ones.wrapping_mul(10) + (ones >> 8)) & 0x00ff_00ff_00ff_00ff;
        let fours = (pairs.wrapping_mul(100) + (pairs >> 16)) & 0x0000_ffff_0000_ffff;
        ((fours.wrapping_mul(10_000).wrapping_add(fours >> 32)) as u32, len as usize)
    })
}
