//! Reads through gzip and Zstandard.

use std::io::{self, BufRead, BufReader, Cursor, Read};

use ruzstd::decoding::{FrameDecoder, StreamingDecoder};

use super::END_BYTES;
use super::sniff::Container;

pub(super) fn head_of(source: &mut impl Read) -> io::Result<Vec<u8>> {
    let mut head = Vec::new();
    source.take(END_BYTES).read_to_end(&mut head)?;
    Ok(head)
}

/// `source`, unpacked if it is compressed.
pub(super) fn unpacked<'a>(mut source: impl Read + 'a) -> io::Result<Box<dyn Read + 'a>> {
    let head = head_of(&mut source)?;
    let container = Container::of(&head);
    let source = BufReader::new(Cursor::new(head).chain(source));
    Ok(match container {
        Some(Container::Zstd) => Box::new(Frames(Some(
            StreamingDecoder::new(source).map_err(io::Error::other)?,
        ))),
        Some(Container::Gzip) => Box::new(flate2::bufread::MultiGzDecoder::new(source)),
        _ => Box::new(source),
    })
}

/// A file that was appended to has several frames, and the decoder stops after one.
struct Frames<R: BufRead>(Option<StreamingDecoder<R, FrameDecoder>>);

impl<R: BufRead> Read for Frames<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while let Some(frame) = &mut self.0 {
            let count = frame
                .read(buffer)
                .map_err(|_| io::Error::other("its compressed data is cut off or damaged"))?;
            if count > 0 || buffer.is_empty() || frame.get_mut().fill_buf()?.is_empty() {
                return Ok(count);
            }
            let next = self
                .0
                .take()
                .map(|frame| StreamingDecoder::new(frame.into_inner()));
            self.0 = next.transpose().map_err(io::Error::other)?;
        }
        Ok(0)
    }
}
