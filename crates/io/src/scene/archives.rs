//! gzip and 3MF.

use std::io::Read;

use flate2::bufread::MultiGzDecoder;

pub(super) use crate::formats::three_mf::{read as read_3mf, write as write_3mf};
use crate::limits::Budget;
use crate::{Cause, Limit};

/// What `file` holds, which counts against the file size limit as it grows.
pub(super) fn gunzip(file: &[u8], budget: &mut Budget) -> Result<Vec<u8>, Cause> {
    let (mut decoder, mut bytes, mut piece) = (MultiGzDecoder::new(file), Vec::new(), vec![0; 1 << 18]);
    loop {
        let len = decoder
            .read(&mut piece)
            .map_err(|error| Cause::invalid(format_args!("its gzip stream is damaged: {error}")))?;
        if len == 0 {
            return Ok(bytes);
        }
        budget.spend(Limit::FileBytes, len as u64)?;
        bytes.try_reserve(len).map_err(std::io::Error::from)?;
        bytes.extend(&piece[..len]);
    }
}
