//! Encrypted notebooks. The code calls their stored text "sealed".

pub(crate) mod seal;
mod sealing;
