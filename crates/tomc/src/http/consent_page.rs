//! The page on which the user lets a client in. It has no script, and cannot be framed or be answered
//! from another site.

use axum::http::{HeaderMap, HeaderName, StatusCode, header};
use axum::response::{Html, IntoResponse, Redirect, Response};
use html_escape::{encode_double_quoted_attribute, encode_text};
use tomc_messages::{Locale, Message, message};
use tomc_ops::setup::access::{Authority, Choice, Denial, Parameters, Request, Verdict};
use tomc_ops::{Right, Rights};

const STYLE: &str = include_str!("consent_page.css");
const HEADERS: [(HeaderName, &str); 4] = [
    (
        header::CONTENT_SECURITY_POLICY,
        "default-src 'none'; style-src 'unsafe-inline'; base-uri 'none'; frame-ancestors 'none'",
    ),
    (header::X_FRAME_OPTIONS, "DENY"),
    // With no referrer at all, a browser would also hide the form's origin from us.
    (header::REFERRER_POLICY, "same-origin"),
    (header::CACHE_CONTROL, "no-store"),
];

/// Shows the client's request, or with a `form` takes the user's answer to it.
pub(super) fn answer(
    authority: Authority<'_>,
    headers: &HeaderMap,
    asked: &Parameters,
    form: Option<&Parameters>,
) -> Response {
    let header = |name: &str| headers.get(name).and_then(|value| value.to_str().ok());
    let languages = header("accept-language").unwrap_or_default();
    let page = Page(Locale::of_tag(
        languages.split([',', ';']).next().unwrap_or_default(),
    ));

    let is_framed = header("sec-fetch-dest").is_some_and(|place| place != "document");
    // The guard has refused any origin but our own, and a browser sends one with every form.
    let is_own_form = header("origin").is_some()
        && header("sec-fetch-site").is_none_or(|site| site == "same-origin");
    let response = if is_framed || (form.is_some() && !is_own_form) {
        page.notice(StatusCode::FORBIDDEN, &message!(consent_page.not_own_page))
    } else {
        page.respond(authority, asked, form)
            .unwrap_or_else(|denial| match denial {
                Denial::Refused(_, reason) => page.notice(StatusCode::BAD_REQUEST, &reason),
                Denial::Unavailable(error) => {
                    eprintln!("{error}");
                    page.notice(
                        StatusCode::SERVICE_UNAVAILABLE,
                        &message!(consent_page.unavailable),
                    )
                }
            })
    };
    (HEADERS, response).into_response()
}

/// What the form's fields hold.
struct Entered<'a> {
    scopes: Vec<Right>,
    notebooks: &'a str,
}

struct Page(Locale);

impl Page {
    fn respond(
        &self,
        authority: Authority<'_>,
        asked: &Parameters,
        form: Option<&Parameters>,
    ) -> Result<Response, Denial> {
        let request = match authority.check_request(asked)? {
            Verdict::Ask(request) => request,
            Verdict::Return(url) => return Ok(Redirect::to(&url).into_response()),
        };
        let Some(form) = form else {
            let entered = Entered {
                scopes: request.offered.clone(),
                notebooks: "",
            };
            return Ok(self.question(&request, &entered, None));
        };
        let field = |name: &str| form.get(name).map_or("", String::as_str);
        if field("answer") != "allow" {
            return Ok(Redirect::to(&authority.deny(&request)).into_response());
        }
        let entered = Entered {
            scopes: Right::ALL
                .into_iter()
                .filter(|right| form.contains_key(right.name()))
                .collect(),
            notebooks: field("notebooks"),
        };
        let names: Vec<&str> = entered
            .notebooks
            .split([',', '，'])
            .filter(|name| !name.trim().is_empty())
            .collect();
        let fault = match Rights::new(entered.scopes.clone(), &names) {
            Ok(_) if entered.scopes.is_empty() => message!(consent_page.nothing_ticked),
            Ok(rights) => {
                let pairing_code = field("pairing_code");
                match authority.allow(
                    &request,
                    &Choice {
                        pairing_code,
                        rights,
                    },
                )? {
                    Some(url) => return Ok(Redirect::to(&url).into_response()),
                    None => message!(consent_page.wrong_code),
                }
            }
            Err(error) => error.message,
        };
        Ok(self.question(&request, &entered, Some(&fault)))
    }

    /// A message as HTML, in which it is only text.
    fn say(&self, message: &Message) -> String {
        encode_text(&message.text(self.0)).into_owned()
    }

    fn notice(&self, status: StatusCode, reason: &Message) -> Response {
        let title = self.say(&message!(consent_page.failed));
        self.whole(
            status,
            &format!("<h1>{title}</h1>\n<p>{}</p>", self.say(reason)),
        )
    }

    fn question(
        &self,
        request: &Request,
        entered: &Entered<'_>,
        fault: Option<&Message>,
    ) -> Response {
        let tick_box = |right: Right| {
            let label = self.say(&match right {
                Right::Read => message!(consent_page.may_read),
                Right::Write => message!(consent_page.may_write),
                Right::Delete => message!(consent_page.may_delete),
                Right::Sessions => message!(consent_page.may_search_sessions),
            });
            let state = if entered.scopes.contains(&right) {
                " checked"
            } else {
                ""
            };
            format!(
                r#"<label><input type="checkbox" name="{}"{state}> {label}</label>"#,
                right.name()
            )
        };
        let body = format!(
            r#"<h1>{title}</h1>
<p>{returns} <strong>{host}</strong></p>
<p>{warning}</p>
<form method="post">
<fieldset><legend>{may}</legend>{tick_boxes}</fieldset>
<label for="notebooks">{notebooks_label}</label>
<input type="text" id="notebooks" name="notebooks" value="{notebooks}" autocapitalize="none">
<small>{notebooks_help}</small>
<label for="code">{code_label}</label>
<input type="text" id="code" name="pairing_code" required autocomplete="off" autocapitalize="characters" spellcheck="false">
<small>{code_help}</small>
{alert}
<button name="answer" value="allow">{allow}</button>
<button name="answer" value="deny" formnovalidate>{deny}</button>
</form>"#,
            title = self.say(&message!(
                consent_page.title,
                client = request.client_name()
            )),
            returns = self.say(&message!(consent_page.returns_to)),
            host = encode_text(request.return_host()),
            warning = self.say(&message!(consent_page.warning)),
            may = self.say(&message!(consent_page.may)),
            tick_boxes = Right::ALL.map(tick_box).concat(),
            notebooks_label = self.say(&message!(consent_page.notebooks)),
            notebooks = encode_double_quoted_attribute(entered.notebooks),
            notebooks_help = self.say(&message!(consent_page.notebooks_help)),
            code_label = self.say(&message!(consent_page.code)),
            code_help = self.say(&message!(consent_page.code_help)),
            alert = fault
                .map(|fault| format!(r#"<p role="alert">{}</p>"#, self.say(fault)))
                .unwrap_or_default(),
            allow = self.say(&message!(consent_page.allow)),
            deny = self.say(&message!(consent_page.deny)),
        );
        self.whole(
            if fault.is_some() {
                StatusCode::BAD_REQUEST
            } else {
                StatusCode::OK
            },
            &body,
        )
    }

    fn whole(&self, status: StatusCode, body: &str) -> Response {
        let language = self.0.tag();
        let html = format!(
            r#"<!doctype html>
<html lang="{language}">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>TOMC Memory</title>
<style>{STYLE}</style>
<main>{body}</main>
</html>"#
        );
        (status, Html(html)).into_response()
    }
}
