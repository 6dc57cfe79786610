//! Reads parts of a safetensors file, so that its table of words, which is most of it, is never in
//! memory.

use std::fs::File;
use std::io::{Read, Seek, SeekFrom};
use std::ops::Range;
use std::path::Path;
use std::sync::Mutex;

use safetensors::tensor::Metadata;

use crate::error::{Error, Result, damaged};

pub struct Weights {
    file: Mutex<File>,
    tensors: Metadata,
    data_start: u64,
}

impl Weights {
    pub fn open(path: &Path) -> Result<Self> {
        // The file opens with the length of a JSON header, which says where each tensor lies.
        let mut file = File::open(path)?;
        let mut header_length = [0; size_of::<u64>()];
        file.read_exact(&mut header_length)?;
        let mut header = Vec::new();
        (&file)
            .take(u64::from_le_bytes(header_length))
            .read_to_end(&mut header)?;
        let tensors = serde_json::from_slice(&header).map_err(damaged)?;
        Ok(Self {
            data_start: file.stream_position()?,
            file: Mutex::new(file),
            tensors,
        })
    }

    pub fn tensor(&self, name: &str) -> Result<Vec<f32>> {
        self.read(self.bytes_of(name)?)
    }

    pub fn shape(&self, name: &str) -> Option<&[usize]> {
        Some(&self.tensors.info(name)?.shape)
    }

    pub fn row(&self, name: &str, row: usize) -> Result<Vec<f32>> {
        let width = self
            .shape(name)
            .and_then(<[usize]>::last)
            .ok_or(Error::Damaged)?;
        let row_bytes = width * size_of::<f32>();
        let start = self.bytes_of(name)?.start + row * row_bytes;
        self.read(start..start + row_bytes)
    }

    fn bytes_of(&self, name: &str) -> Result<Range<usize>> {
        let (start, end) = self.tensors.info(name).ok_or(Error::Damaged)?.data_offsets;
        Ok(start..end)
    }

    fn read(&self, place: Range<usize>) -> Result<Vec<f32>> {
        let mut bytes = vec![0; place.len()];
        let mut file = self.file.lock().map_err(damaged)?;
        file.seek(SeekFrom::Start(self.data_start + place.start as u64))?;
        file.read_exact(&mut bytes)?;
        let (numbers, _) = bytes.as_chunks();
        Ok(numbers.iter().copied().map(f32::from_le_bytes).collect())
    }
}
