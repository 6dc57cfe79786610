//! The models for speech and for pictures, each pinned to the bytes that were tested.

use crate::models::{ModelFiles, PinnedFile, TOKENIZER, WEIGHTS};

pub const CONFIG: &str = "config.json";
/// This has the filters that turn sound into Whisper's input.
pub const FILTERS: &str = "preprocessor_config.json";

const WHISPER_TOKENIZER: PinnedFile = PinnedFile {
    name: TOKENIZER,
    bytes: 2_480_466,
    sha256: "27fc476bfe7f17299480be2273fc0608e4d5a99aba2ab5dec5374b4482d1a566",
};
const WHISPER_FILTERS: PinnedFile = PinnedFile {
    name: FILTERS,
    bytes: 184_990,
    sha256: "9b5cd03a36fbb8a627c64d98a5b5b126ead95a77720723944487311f0110b666",
};

/// The quickest, and the least exact.
pub const WHISPER_TINY: ModelFiles = ModelFiles {
    name: "openai/whisper-tiny",
    revision: "169d4a4341b33bc18d8881c4b69c2e104e1cc0af",
    files: &[
        WHISPER_TOKENIZER,
        WHISPER_FILTERS,
        PinnedFile {
            name: CONFIG,
            bytes: 1983,
            sha256: "ffdccec4f3211f4c63310f2b7098f309fe70f3952cedc5e4d11e43f5b2379b98",
        },
        PinnedFile {
            name: WEIGHTS,
            bytes: 151_061_672,
            sha256: "7ebd0e69e78190ffe1438491fa05cc1f5c1aa3a4c4db3bc1723adbb551ea2395",
        },
    ],
};

/// This one is well ahead of real time on two cores.
pub const WHISPER_BASE: ModelFiles = ModelFiles {
    name: "openai/whisper-base",
    revision: "e37978b90ca9030d5170a5c07aadb050351a65bb",
    files: &[
        WHISPER_TOKENIZER,
        WHISPER_FILTERS,
        PinnedFile {
            name: CONFIG,
            bytes: 1983,
            sha256: "a153c53883a6799b6f056b4a8d1a515c9926d03994682ba88a7616618d7da0c1",
        },
        PinnedFile {
            name: WEIGHTS,
            bytes: 290_403_936,
            sha256: "07cadb9f25677c8d50df603e66a98fbd842cce45047139baeb16e6219a1e807b",
        },
    ],
};

/// The most exact, most of all for Chinese.
pub const WHISPER_SMALL: ModelFiles = ModelFiles {
    name: "openai/whisper-small",
    revision: "973afd24965f72e36ca33b3055d56a652f456b4d",
    files: &[
        WHISPER_TOKENIZER,
        WHISPER_FILTERS,
        PinnedFile {
            name: CONFIG,
            bytes: 1967,
            sha256: "e6a2b489da1b5aed65a8eb8d1e7466fa867ad5643a8bc138ba708bd56b2875c4",
        },
        PinnedFile {
            name: WEIGHTS,
            bytes: 966_995_080,
            sha256: "1d7734884874f1a1513ed9aa760a4f8e97aaa02fd6d93a3a85d27b2ae9ca596b",
        },
    ],
};

/// Unlike the first SigLIP, this one knows Chinese.
pub const SIGLIP: ModelFiles = ModelFiles {
    name: "google/siglip2-base-patch16-224",
    revision: "75de2d55ec2d0b4efc50b3e9ad70dba96a7b2fa2",
    files: &[
        PinnedFile {
            name: TOKENIZER,
            bytes: 34_363_039,
            sha256: "cb9140fae3ac5122c972d37adf83e1248471a38147ad76f8215c8872c6fd8322",
        },
        PinnedFile {
            name: CONFIG,
            bytes: 253,
            sha256: "fe8b5fe6d5734360678fd71c11c21e1ea3364bd8598d34295d9206335973ffd7",
        },
        PinnedFile {
            name: WEIGHTS,
            bytes: 1_500_800_904,
            sha256: "612923381c76ec5a9bed335d1c48827e3f2e506ac31b044b63b2031fadee6a0b",
        },
    ],
};
