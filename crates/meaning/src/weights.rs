//! Reads parts of a safetensors file, so that its table of words, which is most of it, is never in memory.

use std::fs::File;
use std::io::{Read, Seek, SeekFrom};
use std::ops::Range;
use std::path::Path;
use std::sync::Mutex;

use safetensors::tensor::Metadata;

use crate::{Error, Result, WIDTH, damaged};

pub(crate) struct Weights {
    file: Mutex<File>,
    tensors: Metadata,
    data_start: u64,
}

impl Weights {
    pub(crate) fn open(path: &Path) -> Result<Self> {
        let (mut file, mut length, mut header) = (File::open(path)?, [0; 8], Vec::new());
        file.read_exact(&mut length)?;
        (&file)
            .take(u64::from_le_bytes(length))
            .read_to_end(&mut header)?;
        let tensors = serde_json::from_slice(&header).map_err(damaged)?;
        Ok(Self {
            data_start: file.stream_position()?,
            file: Mutex::new(file),
            tensors,
        })
    }

    pub(crate) fn tensor(&self, name: &str) -> Result<Vec<f32>> {
        self.read(self.place_of(name)?)
    }

    pub(crate) fn row(&self, name: &str, row: usize) -> Result<Vec<f32>> {
        let start = self.place_of(name)?.start + row * WIDTH * size_of::<f32>();
        self.read(start..start + WIDTH * size_of::<f32>())
    }

    fn place_of(&self, name: &str) -> Result<Range<usize>> {
        let (start, end) = self.tensors.info(name).ok_or(Error::Damaged)?.data_offsets;
        Ok(start..end)
    }

    fn read(&self, place: Range<usize>) -> Result<Vec<f32>> {
        let (mut file, mut bytes) = (self.file.lock().map_err(damaged)?, vec![0; place.len()]);
        file.seek(SeekFrom::Start(self.data_start + place.start as u64))?;
        file.read_exact(&mut bytes)?;
        Ok(bytes
            .as_chunks()
            .0
            .iter()
            .copied()
            .map(f32::from_le_bytes)
            .collect())
    }
}
