//! The embedding models on offer, each pinned to the bytes that were tested.

pub const TOKENIZER: &str = "tokenizer.json";
pub const WEIGHTS: &str = "model.safetensors";

/// The length of a vector.
pub const WIDTH: usize = 384;

/// An embedding model, with all that is needed to fetch it and to run it.
#[derive(Debug, PartialEq)]
pub struct Model {
    pub files: ModelFiles,
    pub(crate) layers: usize,
    /// The model was trained on no more tokens than this, so the rest of a text is ignored.
    pub(crate) max_tokens: usize,
    /// Below this cosine, two texts have nothing to do with each other.
    pub(crate) unrelated_below: f32,
}

/// What is downloaded of a model.
#[derive(Debug, PartialEq)]
pub struct ModelFiles {
    /// The model's name on Hugging Face, with its publisher.
    pub name: &'static str,
    pub(crate) revision: &'static str,
    pub(crate) files: &'static [PinnedFile],
}

/// A file that is accepted only with exactly this size and this hash.
#[derive(Debug, PartialEq)]
pub(crate) struct PinnedFile {
    pub(crate) name: &'static str,
    pub(crate) bytes: u64,
    pub(crate) sha256: &'static str,
}

/// The smaller and quicker model, which knows only English.
pub const ENGLISH: Model = Model {
    files: ModelFiles {
        name: "sentence-transformers/all-MiniLM-L6-v2",
        revision: "1110a243fdf4706b3f48f1d95db1a4f5529b4d41",
        files: &[
            PinnedFile {
                name: TOKENIZER,
                bytes: 466_247,
                sha256: "be50c3628f2bf5bb5e3a7f17b1f74611b2561a3a27eeab05e5aa30f411572037",
            },
            PinnedFile {
                name: WEIGHTS,
                bytes: 90_868_376,
                sha256: "53aa51172d142c89d9012cce15ae4d6cc0ca6895895114379cacb4fab128d9db",
            },
        ],
    },
    layers: 6,
    max_tokens: 256,
    unrelated_below: 0.25,
};

/// The larger model, which also knows Chinese and many other languages.
pub const MULTILINGUAL: Model = Model {
    files: ModelFiles {
        name: "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
        revision: "e8f8c211226b894fcb81acc59f3b34ba3efd5f42",
        files: &[
            PinnedFile {
                name: TOKENIZER,
                bytes: 9_081_518,
                sha256: "2c3387be76557bd40970cec13153b3bbf80407865484b209e655e5e4729076b8",
            },
            PinnedFile {
                name: WEIGHTS,
                bytes: 470_641_600,
                sha256: "eaa086f0ffee582aeb45b36e34cdd1fe2d6de2bef61f8a559a1bbc9bd955917b",
            },
        ],
    },
    layers: 12,
    max_tokens: 128,
    unrelated_below: 0.3,
};

impl Model {
    /// Turns a cosine into a closeness: above 0 two texts are related, and at 1 they mean the same.
    pub fn closeness(&self, cosine: f32) -> f32 {
        (cosine - self.unrelated_below) / (1.0 - self.unrelated_below)
    }
}

impl ModelFiles {
    /// Returns the size of the download.
    pub fn bytes(&self) -> u64 {
        self.files.iter().map(|file| file.bytes).sum()
    }
}
