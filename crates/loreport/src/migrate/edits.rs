//! Makes in an original entry the edits that were made to its image in another game.
//!
//! The image is coarser than the original: a choice has become a line of its own, a name has lost
//! its language. So only what changed in the image is touched, and it is changed where it stands.

use std::collections::VecDeque;

use foldhash::{HashMap, HashMapExt};
use loreport_ir::entry::{Entry, Modifier, Name, Text, fold};

/// The entries that stand for one original, as written and as they are now. The first is the main
/// one; the rest hold only modifiers, and may have been deleted.
pub(super) type Image<'a> = [(&'a Entry, Option<&'a Entry>)];

pub(super) fn carry(own: &mut Entry, image: &Image<'_>) {
    let Some(&(before, Some(after))) = image.first() else { return };
    carry_names(&mut own.names, &before.names, &after.names);
    carry_value(&mut own.category, &before.category, &after.category);
    carry_tags(&mut own.tags, &before.tags, &after.tags);
    carry_value(&mut own.description, &before.description, &after.description);
    carry_value(&mut own.drawback, &before.drawback, &after.drawback);
    carry_value(&mut own.book, &before.book, &after.book);
    carry_value(&mut own.page, &before.page, &after.page);
    carry_value(&mut own.prerequisites, &before.prerequisites, &after.prerequisites);
    carry_value(&mut own.cost, &before.cost, &after.cost);
    carry_value(&mut own.level_cost, &before.level_cost, &after.level_cost);
    carry_value(&mut own.availability, &before.availability, &after.availability);
    carry_modifiers(&mut own.modifiers, image);
}

fn carry_value<T: Clone + PartialEq>(own: &mut T, before: &T, after: &T) {
    if before != after {
        own.clone_from(after);
    }
}

fn carry_tags(own: &mut Vec<Text>, before: &[Text], after: &[Text]) {
    if before != after {
        *own = after.to_vec();
    }
}

fn carry_names(own: &mut Vec<Name>, before: &[Name], after: &[Name]) {
    let language = |name: &Name| name.language().unwrap_or("en").to_owned();
    let main = Entry { names: own.clone(), ..Entry::default() }.name().cloned();
    // A lone name stands for the original's main one, unless their languages say otherwise.
    let stands_for = |image: &Name, own: &Name| match (&image.locale, &own.locale) {
        (Some(_), Some(_)) => language(image) == language(own),
        (Some(_), None) => before.first().is_some_and(|first| first.locale == image.locale),
        (None, _) => Some(own) == main.as_ref(),
    };
    for name in before.iter().filter(|it| after.iter().all(|now| now.locale != it.locale)) {
        own.retain(|own| own.locale.is_none() || after.is_empty() || !stands_for(name, own));
    }
    for name in after.iter().filter(|it| !before.contains(it)) {
        match own.iter_mut().find(|own| stands_for(name, own)) {
            Some(own) => own.text = name.text.clone(),
            None => own.push(name.clone()),
        }
    }
}

/// A modifier, and which of the image's entries holds it.
type Held<'a> = (usize, &'a Modifier);

fn carry_modifiers(own: &mut Vec<Modifier>, image: &Image<'_>) {
    fn held<'a>(entries: impl Iterator<Item = Option<&'a Entry>>) -> Vec<Held<'a>> {
        let parts = entries.enumerate().filter_map(|(part, entry)| Some((part, entry?)));
        parts.flat_map(|(part, entry)| entry.modifiers.iter().map(move |it| (part, it))).collect()
    }
    let before = held(image.iter().map(|it| Some(it.0)));
    let after = held(image.iter().map(|it| it.1));
    let subject = |it: &Held<'_>| fold(&it.1.subject.value);
    let originals: Vec<_> = (own.iter()).map(|it| (usize::from(!it.is_fixed()), it)).collect();
    let own_of = pair(
        &before,
        &originals,
        &[&|it| format!("{} {} {:?}", it.0.min(1), subject(it), it.1.amount), &subject],
    );
    let after_of = pair(
        &before,
        &after,
        &[
            &|it| format!("{} {} {:?}", it.0, subject(it), it.1.amount),
            &|it| format!("{} {}", it.0, subject(it)),
            &|it| format!("{} {:?}", it.0, it.1.amount),
        ],
    );

    let mut edited: Vec<_> = own.iter().cloned().map(Some).collect();
    let mut is_new = vec![true; after.len()];
    // What is added beside a choice or a conditional bonus is one too.
    let mut neighbours = HashMap::new();
    for ((&(part, was), own_at), after_at) in before.iter().zip(own_of).zip(after_of) {
        let now = after_at.map(|at| after[at].1);
        if let Some(at) = after_at {
            is_new[at] = own_at.is_none() && now != Some(was);
        }
        let Some(at) = own_at else { continue };
        neighbours.entry(part).or_insert(&own[at]);
        edited[at] = now.map(|now| {
            let mut modifier = own[at].clone();
            carry_value(&mut modifier.subject.value, &was.subject.value, &now.subject.value);
            carry_value(&mut modifier.amount, &was.amount, &now.amount);
            carry_value(&mut modifier.condition, &was.condition, &now.condition);
            modifier
        });
    }
    let added = after.iter().zip(is_new).filter(|(_, is_new)| *is_new).map(|(&(part, new), _)| {
        match neighbours.get(&part).filter(|_| part > 0) {
            Some(it) => Modifier {
                condition: it.condition.clone(),
                choice: it.choice.clone(),
                ..new.clone()
            },
            None => new.clone(),
        }
    });
    *own = edited.into_iter().flatten().chain(added).collect();
}

/// For each of `left`, the one of `right` that shares the earliest of `keys` with it, in order.
fn pair<'a>(
    left: &[Held<'a>],
    right: &[Held<'a>],
    keys: &[&dyn Fn(&Held<'a>) -> String],
) -> Vec<Option<usize>> {
    let mut partners = vec![None; left.len()];
    let mut is_free = vec![true; right.len()];
    for key in keys {
        let mut waiting: HashMap<String, VecDeque<usize>> = HashMap::new();
        for (index, item) in right.iter().enumerate().filter(|(index, _)| is_free[*index]) {
            waiting.entry(key(item)).or_default().push_back(index);
        }
        for (item, partner) in left.iter().zip(&mut partners).filter(|(_, it)| it.is_none()) {
            *partner = waiting.get_mut(&key(item)).and_then(VecDeque::pop_front);
            partner.iter().for_each(|&index| is_free[index] = false);
        }
    }
    partners
}
