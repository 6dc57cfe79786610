//! Connecting assistants to TOMC, and checking that they are connected.

pub mod connect;
pub mod doctor;
pub mod keys;
