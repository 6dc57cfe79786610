//! The skills: installed, packed, as prompts and as instructions.

use std::io::Read;

use serde_json::json;

use crate::support::{Home, Server, text};

#[test]
fn a_skill_is_one_text_in_every_form() {
    let home = Home::new();
    home.write(".codex/config.toml", "");
    let installed = home.data(&["skills", "install"]);
    let zips = home.data(&["skills", "package", "zips"]);
    let mut server = Server::start(&home, "test");
    let prompts = server.request("prompts/list", json!({}))["result"]["prompts"].take();
    let skills = &prompts.as_array().unwrap()[1..];
    assert_eq!(
        [&installed, &zips].map(|written| written["paths"].as_array().unwrap().len()),
        [skills.len(); 2]
    );

    for name in skills.iter().map(|skill| text(&skill["name"])) {
        let prompt = server.request("prompts/get", json!({ "name": name }));
        let body = text(&prompt["result"]["messages"][0]["content"]["text"]);
        let file = std::fs::File::open(home.path(&format!("zips/{name}.zip"))).unwrap();
        let mut zip = zip::ZipArchive::new(file).unwrap();
        let mut packed = String::new();
        zip.by_name(&format!("{name}/SKILL.md"))
            .unwrap()
            .read_to_string(&mut packed)
            .unwrap();
        assert!(packed.starts_with(&format!("---\nname: {name}\n")) && packed.contains(body));
        assert!(
            home.read(&format!(".codex/skills/{name}/SKILL.md"))
                .starts_with(&packed)
        );
    }
    assert_eq!(home.data(&["skills", "install"])["paths"], json!([]));
}

#[test]
fn a_skill_names_only_tools_and_arguments_that_exist() {
    let home = Home::new();
    let mut server = Server::start(&home, "test");
    let tools = server.request("tools/list", json!({})).to_string();
    let prompts = server.request("prompts/list", json!({}))["result"]["prompts"].take();
    for skill in prompts.as_array().unwrap() {
        let prompt = server.request("prompts/get", json!({"name": skill["name"]}));
        let body = text(&prompt["result"]["messages"][0]["content"]["text"]);
        for name in body
            .split('`')
            .skip(1)
            .step_by(2)
            .filter(|code| code.contains('_'))
        {
            assert!(tools.contains(&format!("\"{name}\"")), "{name}");
        }
    }
}

#[test]
fn the_instructions_follow_the_prominence() {
    let home = Home::new();
    home.out(&["settings", "--prominence", "maximal"]);
    assert!(
        home.out(&["skills", "instructions"])
            .contains("before every answer")
    );
    let off = home.out(&["skills", "instructions", "--prominence", "off"]);
    assert!(off.starts_with("# TOMC Memory") && off.contains("only when the user asks you to"));
}
