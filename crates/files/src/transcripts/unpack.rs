//! Tells from a file's first bytes whether it is a container, and reads through gzip and Zstandard.

use std::io::{self, BufRead, BufReader, Cursor, Read};

use ruzstd::decoding::{FrameDecoder, StreamingDecoder};
use tomc_messages::message;

/// This much of a file's start is read to tell its format.
pub(super) const HEAD_BYTES: u64 = 128 << 10;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Container {
    Zstd,
    Gzip,
    Zip,
    Database,
}

impl Container {
    pub(super) fn of(head: &[u8]) -> Option<Self> {
        const MAGIC: [(&[u8], Container); 4] = [
            (b"\x28\xb5\x2f\xfd", Container::Zstd),
            (b"\x1f\x8b", Container::Gzip),
            (b"PK\x03\x04", Container::Zip),
            (b"SQLite format 3\0", Container::Database),
        ];
        MAGIC
            .iter()
            .find(|(magic, _)| head.starts_with(magic))
            .map(|&(_, container)| container)
    }
}

/// Reads the start of a stream, which the caller must chain back before the rest.
pub(super) fn head_of(source: &mut impl Read) -> io::Result<Vec<u8>> {
    let mut head = Vec::new();
    source.take(HEAD_BYTES).read_to_end(&mut head)?;
    Ok(head)
}

/// `source`, unpacked if it is compressed.
pub(super) fn unpacked<'a>(mut source: impl Read + 'a) -> io::Result<Box<dyn Read + 'a>> {
    let head = head_of(&mut source)?;
    let container = Container::of(&head);
    let source = BufReader::new(Cursor::new(head).chain(source));
    match container {
        Some(Container::Zstd) => {
            let first_frame = StreamingDecoder::new(source).map_err(io::Error::other)?;
            Ok(Box::new(Frames(Some(first_frame))))
        }
        Some(Container::Gzip) => Ok(Box::new(flate2::bufread::MultiGzDecoder::new(source))),
        _ => Ok(Box::new(source)),
    }
}

/// A file that was appended to has several frames, and the decoder stops after one.
struct Frames<R: BufRead>(Option<StreamingDecoder<R, FrameDecoder>>);

impl<R: BufRead> Read for Frames<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while let Some(frame) = &mut self.0 {
            let count = frame
                .read(buffer)
                .map_err(|_| io::Error::other(message!(files.compressed_cut_off)))?;
            if count > 0 || buffer.is_empty() || frame.get_mut().fill_buf()?.is_empty() {
                return Ok(count);
            }
            if let Some(finished) = self.0.take() {
                let next_frame =
                    StreamingDecoder::new(finished.into_inner()).map_err(io::Error::other)?;
                self.0 = Some(next_frame);
            }
        }
        Ok(0)
    }
}
