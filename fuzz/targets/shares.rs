#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| tomc_fuzz::shares(bytes));
