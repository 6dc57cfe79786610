//! Drives the real window through WebKit's WebDriver, finding things by what they say.

use std::net::TcpListener;

use serde_json::{Value, json};

use super::desktop::Desktop;
use super::{PATIENCE, binary, text, wait_for, within};

pub(crate) struct Window {
    agent: ureq::Agent,
    session_url: String,
}

impl Window {
    /// Starts the app. It ends with the desktop.
    pub(crate) fn launch(desktop: &mut Desktop<'_>) -> Self {
        Self::drive(
            desktop,
            &json!({"webkitgtk:browserOptions": {"binary": binary("tomc-desktop"), "args": []}}),
        )
    }

    /// Starts WebKit's own browser, at this address.
    pub(crate) fn browse(desktop: &mut Desktop<'_>, url: &str) -> Self {
        let browser = Self::drive(desktop, &json!({}));
        browser.post("/url", &json!({ "url": url })).unwrap();
        browser
    }

    fn drive(desktop: &mut Desktop<'_>, capabilities: &Value) -> Self {
        let port = TcpListener::bind("127.0.0.1:0")
            .unwrap()
            .local_addr()
            .unwrap()
            .port();
        desktop.start(
            "env",
            &[
                "TAURI_WEBVIEW_AUTOMATION=true",
                "WebKitWebDriver",
                &format!("--port={port}"),
            ],
        );
        let agent = ureq::Agent::config_builder()
            .proxy(None)
            .timeout_global(Some(PATIENCE))
            .build()
            .into();
        let mut window = Self {
            agent,
            session_url: format!("http://127.0.0.1:{port}/session"),
        };
        let options = json!({"capabilities": {"alwaysMatch": capabilities}});
        let session = wait_for("the app to start", || window.post("", &options));
        window.session_url = format!("{}/{}", window.session_url, text(&session["sessionId"]));
        window
    }

    fn post(&self, path: &str, body: &Value) -> Option<Value> {
        value_of(
            self.agent
                .post(format!("{}{path}", self.session_url))
                .send_json(body)
                .ok()?,
        )
    }

    fn get(&self, path: &str) -> Option<Value> {
        value_of(
            self.agent
                .get(format!("{}{path}", self.session_url))
                .call()
                .ok()?,
        )
    }

    /// Follows the app to a window that it has built anew.
    pub(crate) fn reattach(&self) {
        wait_for("a new window", || {
            self.post(
                "/window",
                &json!({"handle": self.get("/window/handles")?.get(0)?}),
            )
        });
    }

    fn element(&self, xpath: &str) -> Option<String> {
        let found = self.post("/element", &json!({"using": "xpath", "value": xpath}))?;
        Some(format!(
            "/element/{}",
            text(found.as_object()?.values().next()?)
        ))
    }

    #[track_caller]
    pub(crate) fn shows(&self, xpath: &str) {
        if within(PATIENCE, || self.element(xpath)).is_none() {
            let page = self.evaluate("return document.body.innerText");
            panic!("gave up waiting for {xpath}, in a window that says {page}");
        }
    }

    #[track_caller]
    pub(crate) fn says(&self, words: &str) {
        self.shows(&format!("//body[contains(., '{words}')]"));
    }

    #[track_caller]
    pub(crate) fn no_longer_shows(&self, xpath: &str) {
        wait_for(xpath, || (!self.has(xpath)).then_some(()));
    }

    /// What the body of an async JavaScript function returns.
    #[track_caller]
    pub(crate) fn evaluate(&self, body: &str) -> Value {
        let script = format!(
            "(async () => {{ {body} }})().then(arguments[0], (error) => arguments[0](String(error)))"
        );
        self.post("/execute/async", &json!({"script": script, "args": []}))
            .unwrap()
    }

    pub(crate) fn has(&self, xpath: &str) -> bool {
        self.element(xpath).is_some()
    }

    #[track_caller]
    pub(crate) fn click(&self, name: &str) {
        self.click_under("", name);
    }

    #[track_caller]
    pub(crate) fn click_in(&self, label: &str, name: &str) {
        self.click_under(&format!("//*[@aria-label='{label}']"), name);
    }

    #[track_caller]
    pub(crate) fn click_in_dialog(&self, name: &str) {
        self.shows("//form//button[@type='submit' and not(@disabled)]");
        self.click_under("//form", name);
    }

    #[track_caller]
    fn click_under(&self, parent: &str, name: &str) {
        let named = format!(
            "normalize-space(.)='{name}' or @aria-label='{name}' or .//strong='{name}' or span='{name}'"
        );
        let xpath = format!(
            "({parent}//*[self::button or self::label or @role='menuitem' or @role='option'][{named}])[last()]"
        );
        self.click_on(&xpath);
    }

    #[track_caller]
    pub(crate) fn click_on(&self, xpath: &str) {
        wait_for(xpath, || {
            self.post(&format!("{}/click", self.element(xpath)?), &json!({}))
        });
    }

    /// What the field with this label holds.
    #[track_caller]
    pub(crate) fn typed_in(&self, label: &str) -> String {
        let field = wait_for(label, || self.element(&field_labelled(label)));
        text(&self.get(&format!("{field}/property/value")).unwrap()).to_owned()
    }

    /// Types into the field with this label.
    #[track_caller]
    pub(crate) fn fill(&self, label: &str, words: &str) {
        let xpath = field_labelled(label);
        wait_for(label, || {
            self.post(
                &format!("{}/value", self.element(&xpath)?),
                &json!({"text": words}),
            )
        });
    }
}

fn field_labelled(label: &str) -> String {
    format!(
        "//*[self::input or self::textarea][@aria-label='{label}' or @id=//label[.='{label}']/@for]"
    )
}

fn value_of(mut response: ureq::http::Response<ureq::Body>) -> Option<Value> {
    Some(response.body_mut().read_json::<Value>().ok()?["value"].take())
}

impl Drop for Window {
    fn drop(&mut self) {
        _ = self.agent.delete(&self.session_url).call();
    }
}
