//! The models: which there are and how they are fetched, and how the embedding models are run.
//!
//! This is the only crate that reaches the network, and it does so only through [`web`].

mod bert;
mod encoder;
mod error;
mod install;
pub mod media;
mod models;
pub mod web;
mod weights;

pub use encoder::Encoder;
pub use error::{Error, Result};
pub use install::Source;
pub use models::{ENGLISH, MULTILINGUAL, Model, ModelFiles, TOKENIZER, WEIGHTS, WIDTH};
pub use weights::Weights;

tomc_messages::catalogue!(in "../messages" =>
    meaning,
);
