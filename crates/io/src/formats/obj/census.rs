//! Counting what a range of an OBJ file's lines holds, before it is parsed.

use std::ops::Range;

use super::chunk::{PerList, list_of, topology_of};
use crate::text::Words;

pub(super) struct Census {
    pub range: Range<usize>,
    pub entries: PerList<usize>,
    /// The corners once polygons are cut, if each word that is left over is an index.
    pub corners: usize,
}

/// How many lines there are of `v`, `vt` and `vn`, of faces, lines or points, and in all.
type Lines = [usize; 5];

impl Census {
    pub fn of(text: &[u8], range: Range<usize>) -> Self {
        let [v, vt, vn, faces, lines] = count_unindented(text, range.clone())
            .unwrap_or_else(|| count_lines(Words::new(text, range.clone())));
        let words = || {
            let pairs = &text[range.clone()];
            let [starts] = sums::<2, 1>(pairs, pairs.len() - 1, |pair, sums| {
                sums[0] += u8::from((pair[0] <= b' ') & (pair[1] > b' '))
            });
            starts + 1
        };
        let others = lines + 3 * (v + vn) + 2 * (vt + faces);
        let corners = if faces == 0 { 0 } else { 3 * words().saturating_sub(others) };
        Self { range, entries: [v, vt, vn], corners }
    }
}

fn count_lines(mut words: Words) -> Lines {
    let mut lines = [0; 5];
    while words.skip_blank_lines() {
        let keyword = words.word();
        if let Some(kind) = list_of(keyword).or(topology_of(keyword).map(|_| 3)) {
            lines[kind] += 1;
        }
        lines[4] += 1;
        words.next_line();
    }
    lines
}

/// As [`count_lines`] and several times quicker, if each line starts with its keyword and there is text around.
fn count_unindented(text: &[u8], range: Range<usize>) -> Option<Lines> {
    let ends_line = |byte: u8| (byte == b'\n') | (byte == b'\r');
    let around =
        text.get(range.start.checked_sub(1)?..range.end + 2).filter(|around| ends_line(around[0]))?;
    let [indented, lines @ ..] = sums::<4, 6>(
        around,
        range.len(),
        #[inline(always)]
        |bytes, sums| {
            let (first, second, third) = (bytes[1], bytes[2], bytes[3]);
            let (starts, letter, next) =
                (ends_line(bytes[0]) & !ends_line(first), first | 0x20, second | 0x20);
            let is_entry = starts & (letter == b'v');
            sums[0] += u8::from(starts & ((first <= b' ') | (first == b'\\')));
            sums[1] += u8::from(is_entry & (second <= b' '));
            sums[2] += u8::from(is_entry & (next == b't') & (third <= b' '));
            sums[3] += u8::from(is_entry & (next == b'n') & (third <= b' '));
            sums[4] += u8::from(starts & ((letter == b'f') | (letter == b'l') | (letter == b'p')));
            sums[5] += u8::from(starts);
        },
    );
    (indented == 0).then_some(lines)
}

/// The totals of what `tally` counts at each of the first `count` places of `text`, given the `WIDTH` bytes from there.
///
/// It has no branch, to be vectorised. Nor does it pass arrays by value, which would be packed into wide integers.
#[inline(always)]
fn sums<const WIDTH: usize, const N: usize>(
    text: &[u8],
    count: usize,
    tally: impl Fn(&[u8], &mut [u8; N]),
) -> [usize; N] {
    // Sums in bytes fill the most lanes, and this many cannot overflow.
    const BLOCK: usize = 224;
    let mut totals = [0; N];
    for start in (0..count).step_by(BLOCK) {
        let mut sums = [0; N];
        if start + BLOCK <= count {
            let block = &text[start..][..BLOCK + WIDTH - 1];
            (0..BLOCK).for_each(|at| tally(&block[at..at + WIDTH], &mut sums));
        } else {
            (start..count).for_each(|at| tally(&text[at..at + WIDTH], &mut sums));
        }
        totals.iter_mut().zip(&sums).for_each(|(total, &sum)| *total += usize::from(sum));
    }
    totals
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn both_ways_of_counting_agree() {
        let lines = "v 1 2 3\r\nVT\t1 2\rvn 1 2 3\n\nvp 1\nvtx\nv\nf 1 2 3\nl 1 2\ng v\n".repeat(40);
        let text = format!("\n{lines}end");
        let range = 1..1 + lines.len();
        assert_eq!(count_lines(Words::new(text.as_bytes(), range.clone())), [80, 40, 40, 80, 360]);
        assert_eq!(count_unindented(text.as_bytes(), range.clone()), Some([80, 40, 40, 80, 360]));
        assert_eq!(count_unindented(text.replace("vtx", " v ").as_bytes(), range), None);
    }
}
