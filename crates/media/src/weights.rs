//! Hands a model's weights to candle, one tensor at a time, so that only those in use are in memory.

use std::collections::HashMap;
use std::path::Path;

use candle_core::{DType, Device, Error, Shape, Tensor};
use candle_nn::var_builder::SimpleBackend;
use candle_nn::{Init, VarBuilder};
use serde_json::Value;
use tomc_meaning::{WEIGHTS, Weights};

use crate::{Result, damaged_model};

struct Backend {
    file: Weights,
    stand_ins: HashMap<&'static str, Tensor>,
}

/// The weights in a model's folder. Each of the `stand_ins` is used in place of the file's tensor.
pub(crate) fn weights_in(
    folder: &Path,
    stand_ins: HashMap<&'static str, Tensor>,
) -> Result<VarBuilder<'static>> {
    let file = Weights::open(&folder.join(WEIGHTS)).map_err(damaged_model)?;
    Ok(VarBuilder::from_backend(
        Box::new(Backend { file, stand_ins }),
        DType::F32,
        Device::Cpu,
    ))
}

pub(crate) fn json_in(folder: &Path, name: &str) -> Result<Value> {
    let bytes = std::fs::read(folder.join(name)).map_err(damaged_model)?;
    serde_json::from_slice(&bytes).map_err(damaged_model)
}

impl SimpleBackend for Backend {
    fn get(
        &self,
        shape: Shape,
        name: &str,
        _: Init,
        kind: DType,
        device: &Device,
    ) -> candle_core::Result<Tensor> {
        self.get_unchecked(name, kind, device)?.reshape(shape)
    }

    fn get_unchecked(&self, name: &str, _: DType, device: &Device) -> candle_core::Result<Tensor> {
        if let Some(tensor) = self.stand_ins.get(name) {
            return Ok(tensor.clone());
        }
        let numbers = self.file.tensor(name).map_err(Error::wrap)?;
        Tensor::from_vec(numbers, self.file.shape(name).unwrap_or_default(), device)
    }

    fn contains_tensor(&self, name: &str) -> bool {
        self.file.shape(name).is_some()
    }
}
