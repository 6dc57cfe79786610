//! The JSON Lines of the MCP reference memory server: entities with observations, and relations.

use serde::Deserialize;

use super::{Found, Note};

#[derive(Deserialize)]
#[serde(tag = "type", rename_all = "snake_case", rename_all_fields = "camelCase")]
enum Line {
    Entity {
        name: String,
        entity_type: String,
        #[serde(default)]
        observations: Vec<String>,
    },
    Relation {
        from: String,
        to: String,
        relation_type: String,
    },
}

pub(super) fn read(text: &str) -> Option<Found> {
    let lines = || (1..).zip(text.lines()).filter(|(_, line)| !line.trim().is_empty());
    let parse = |line| serde_json::from_str::<Line>(&tomc_engine::mend_surrogates(line)).ok();
    lines().take(3).find_map(|(_, line)| parse(line))?;
    let mut found = Found::new("MCP memory server");
    let note = |category: &str, text| Note { category: Some(category.to_owned()), text, ..Note::default() };
    for (number, line) in lines() {
        match parse(line) {
            Some(Line::Entity { name, entity_type, observations }) => {
                found.push(Note { key: Some(name.clone()), ..note("entity", entity_type.clone()) });
                // As its speaker, the entity stands before each of them wherever it is quoted.
                let (role, speaker) = (Some("user".to_owned()), Some(name));
                observations.into_iter().for_each(|text| {
                    found.push(Note { role: role.clone(), speaker: speaker.clone(), ..note(&entity_type, text) })
                });
            }
            Some(Line::Relation { from, to, relation_type }) => {
                found.push(note("relation", format!("{from} -[{relation_type}]-> {to}")))
            }
            None => found.skipped.push(format!("Line {number} is neither an entity nor a relation.")),
        }
    }
    Some(found)
}
