//! What becomes of the keys and grants that are limited to some notebooks, when notes get another
//! notebook's name. A limit is a list of names.

use tomc_messages::{Message, message};

use crate::core::stored_rights::revise_all;
use crate::{App, Rights};

/// Makes the limits follow a renamed notebook, and says who has gained it by its new name.
pub(super) fn after_rename(app: &App, old_name: &str, new_name: &str) -> Message {
    revise_and_remark(app, old_name, new_name, |rights| {
        rights.follow_rename(old_name, new_name)
    })
}

/// Says who has gained the notes that were merged. No limit follows them, since it would then allow
/// the other notebook's notes too.
pub(super) fn after_merge(app: &App, from: &str, into: &str) -> Message {
    revise_and_remark(app, from, into, |_| {})
}

/// The notes have their new name by now, so a failure is only told of.
fn revise_and_remark(
    app: &App,
    old_name: &str,
    name: &str,
    revise: impl Fn(&mut Rights),
) -> Message {
    let mut gainers = Vec::new();
    let outcome = revise_all(app, |holder, rights| {
        if rights.may_use(name) && !rights.may_use(old_name) {
            gainers.push(holder.to_owned());
        }
        revise(rights);
    });
    let mut remark = Message::default();
    if !gainers.is_empty() {
        remark += message!(keys.gained, name, holders = Message::names(&gainers));
    }
    if let Err(error) = outcome {
        remark += message!(keys.limits_unchecked, cause = error.message);
    }
    remark
}
