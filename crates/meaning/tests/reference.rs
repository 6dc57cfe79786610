//! `reference.json` has the start of each text's vector as sentence-transformers 5.3.0 gives it.

use std::path::Path;

use serde_json::Value;
use tomc_meaning::{ENGLISH, Encoder, MULTILINGUAL};

#[test]
fn vectors_are_those_of_sentence_transformers() {
    let reference: Vec<Value> = serde_json::from_str(include_str!("reference.json")).unwrap();
    for (name, model) in [("english", &ENGLISH), ("multilingual", &MULTILINGUAL)] {
        let folder = Path::new(env!("CARGO_MANIFEST_DIR"))
            .join("../../target/models")
            .join(name);
        let cases: Vec<&Value> = reference
            .iter()
            .filter(|case| case["model"] == name)
            .collect();
        let texts: Vec<String> = cases
            .iter()
            .map(|case| case["text"].as_str().unwrap().to_owned())
            .collect();
        let vectors = Encoder::load(model, &folder)
            .expect("`make test` fetches the models")
            .encode(&texts, 2)
            .unwrap();
        assert_eq!(vectors.len(), 5);
        for (case, vector) in cases.iter().zip(vectors) {
            for (theirs, ours) in case["start"].as_array().unwrap().iter().zip(vector) {
                assert!(
                    (theirs.as_f64().unwrap() - f64::from(ours)).abs() < 1e-4,
                    "{case}: {:?}",
                    &vector[..12]
                );
            }
        }
    }
}
