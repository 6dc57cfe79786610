//! The settings that mean something without the window, and how each is changed.

use serde_json::{Value, json};
use tomc_ops::Error;
use tomc_ops::core::settings::Settings;

use crate::display::{Line, Tone};
use crate::tui::ui::Ui;
use crate::tui::widgets::dialog::{Menu, Prompt};
use crate::tui::widgets::field::Field;

type Text = fn() -> String;

pub(super) struct Setting {
    /// The name of its field in [`Settings`].
    pub(super) name: &'static str,
    pub(super) label: Text,
    pub(super) help: Text,
    kind: Kind,
}

enum Kind {
    Switch,
    /// Turning it off deletes something, which the text names.
    SwitchThatDeletes(Text),
    /// Each value with its label.
    Choice(&'static [(&'static str, Text)]),
    RetentionDays,
}

pub(super) const SETTINGS: &[Setting] = &[
    Setting {
        name: "enabled",
        label: || text!(tui.enabled),
        help: || text!(tui.enabled_help),
        kind: Kind::Switch,
    },
    Setting {
        name: "read_transcripts",
        label: || text!(tui.read_transcripts),
        help: || text!(tui.read_transcripts_help),
        kind: Kind::SwitchThatDeletes(|| text!(tui.read_transcripts_off)),
    },
    Setting {
        name: "search_sessions",
        label: || text!(tui.search_sessions),
        help: || text!(tui.search_sessions_help),
        kind: Kind::SwitchThatDeletes(|| text!(tui.search_sessions_off)),
    },
    Setting {
        name: "keep_pruned_sessions",
        label: || text!(tui.keep_pruned),
        help: || text!(tui.keep_pruned_help),
        kind: Kind::SwitchThatDeletes(|| text!(tui.keep_pruned_off)),
    },
    Setting {
        name: "prominence",
        label: || text!(tui.prominence),
        help: || text!(tui.prominence_help),
        kind: Kind::Choice(&[
            ("off", || text!(tui.off)),
            ("light", || text!(tui.light)),
            ("balanced", || text!(tui.balanced)),
            ("maximal", || text!(tui.maximal)),
        ]),
    },
    Setting {
        name: "save_contexts",
        label: || text!(tui.save_contexts),
        help: || text!(tui.save_contexts_help),
        kind: Kind::Switch,
    },
    Setting {
        name: "save_mcp_results",
        label: || text!(tui.save_results),
        help: || text!(tui.save_results_help),
        kind: Kind::Switch,
    },
    Setting {
        name: "retention_days",
        label: || text!(tui.retention),
        help: || text!(tui.retention_help),
        kind: Kind::RetentionDays,
    },
    Setting {
        name: "resources",
        label: || text!(tui.resources),
        help: || text!(tui.resources_help),
        kind: Kind::Choice(&[
            ("quiet", || text!(tui.quiet)),
            ("normal", || text!(tui.normal)),
            ("performance", || text!(tui.performance)),
        ]),
    },
    Setting {
        name: "language",
        label: || text!(tui.language),
        help: || text!(tui.language_help),
        kind: Kind::Choice(&[
            ("system", || text!(tui.system)),
            ("en", || text!(tui.english)),
            ("zh", || text!(tui.chinese)),
        ]),
    },
];

impl Setting {
    fn value_in(&self, settings: &Settings) -> Value {
        json!(settings)[self.name].take()
    }

    pub(super) fn shown_value(&self, settings: &Settings) -> Line {
        let value = self.value_in(settings);
        match self.kind {
            Kind::Choice(choices) => {
                let chosen = choices.iter().find(|(name, _)| value == *name);
                Line::plain(chosen.map(|(_, label)| label()).unwrap_or_default())
            }
            Kind::RetentionDays => Line::plain(text!(tui.days, count = settings.retention_days)),
            _ if value == true => Line::new(text!(tui.on), Tone::Good),
            _ => Line::faint(text!(tui.off)),
        }
    }

    /// Flips a switch, or asks for the new value.
    pub(super) fn edit(&'static self, ui: &mut Ui) {
        let value = self.value_in(&ui.settings);
        match self.kind {
            Kind::SwitchThatDeletes(consequence) if value == true => ui.open(Menu::confirming(
                (self.label)(),
                &consequence(),
                text!(tui.turn_off),
                |ui| self.set(ui, false),
            )),
            Kind::Switch | Kind::SwitchThatDeletes(_) => self.set(ui, value != true),
            Kind::Choice(choices) => {
                let mut menu = Menu::new((self.label)()).saying(&(self.help)());
                for &(name, label) in choices {
                    menu = menu.choice(label(), move |ui| self.set(ui, name));
                    menu = menu.chosen_if(value == name);
                }
                ui.open(menu);
            }
            Kind::RetentionDays => self.ask_for_days(ui, &value.to_string()),
        }
    }

    fn ask_for_days(&'static self, ui: &mut Ui, typed: &str) {
        let submit = move |ui: &mut Ui, typed: String| match typed.trim().parse::<u32>() {
            Ok(days) if days >= ui.settings.retention_days => self.set(ui, days),
            Ok(days) => ui.open(Menu::confirming(
                (self.label)(),
                &text!(tui.retention_shorter, count = days),
                text!(tui.shorten),
                move |ui| self.set(ui, days),
            )),
            Err(_) => {
                self.ask_for_days(ui, &typed);
                ui.warn(&text!(tui.not_a_number));
            }
        };
        let field = Field::of_one_line(typed);
        ui.open(Prompt::new((self.label)(), &(self.help)(), field, submit));
    }

    /// The operation's fields have the names of the settings, so JSON carries the value across.
    fn set(&self, ui: &mut Ui, value: impl Into<Value>) {
        match serde_json::from_value(json!({self.name: value.into()})) {
            Ok(changes) => ui.change_settings(changes),
            Err(error) => ui.report(&Error::internal(error)),
        }
    }
}
