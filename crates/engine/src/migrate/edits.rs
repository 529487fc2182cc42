//! Carries edits from a converted entry, the *image*, back to the original entry.
//!
//! The image is coarser than the original: a choice has become a line of its own, a name has lost
//! its language. So only what changed in the image is touched, and it is changed where it stands.

use foldhash::{HashMap, HashMapExt, HashSet};
use loreport_ir::Matching;
use loreport_ir::entry::{
    Availability, Choice, Entry, Modifier, Name, Prerequisites, Sourced, Text,
};
use loreport_ir::wording::fold;

/// The entries that stand for one original, as written and as they are now. The first is the main
/// one; the rest hold only modifiers, and may have been deleted.
pub(super) type Image<'a> = [(&'a Entry, Option<&'a Entry>)];

/// Applies the edits in `image` to `own`. `aliases` maps a skill of the original to the name that it
/// comes back as, such as `Clubs` to `Blades` where both became `Fighting`.
pub(super) fn carry(own: &mut Entry, image: &Image<'_>, aliases: &HashMap<String, String>) {
    let Some(&(before, Some(after))) = image.first() else { return };
    carry_names(&mut own.names, &before.names, &after.names);
    carry_value(&mut own.category, &before.category, &after.category);
    carry_words(&mut own.tags, &before.tags, &after.tags);
    carry_value(&mut own.description, &before.description, &after.description);
    carry_value(&mut own.drawback, &before.drawback, &after.drawback);
    carry_value(&mut own.book, &before.book, &after.book);
    carry_value(&mut own.page, &before.page, &after.page);
    carry_within(
        &mut own.prerequisites,
        [&before.prerequisites, &after.prerequisites],
        carry_needs,
    );
    carry_value(&mut own.cost, &before.cost, &after.cost);
    carry_value(&mut own.level_cost, &before.level_cost, &after.level_cost);
    carry_within(&mut own.availability, [&before.availability, &after.availability], carry_among);
    carry_modifiers(&mut own.modifiers, image, aliases);
    carry_options(own, &before.options, &after.options);
}

/// Adds, removes and rewords options as in the image's text, and their modifiers with them.
fn carry_options(own: &mut Entry, before: &[Choice], after: &[Choice]) {
    let label = |option: &Choice| option.label.value.clone();
    let shown_as = pair(&own.options, before, &[&label]);
    // Only where none came or went is a new label likelier a rewording than another option.
    let may_be_reworded = before.len() == after.len();
    let group =
        |option: &Choice| if may_be_reworded { option.group.to_string() } else { label(option) };
    let after_of = pair(before, after, &[&label, &group]);
    let mut options = Vec::new();
    for (mut option, shown) in std::mem::take(&mut own.options).into_iter().zip(shown_as) {
        let place = option.label.place;
        let is_its = |modifier: &Modifier| {
            modifier.choice.as_ref().is_some_and(|choice| choice.label.place == place)
        };
        // The option may have been reworded in the name of its own effect instead.
        if let Some(choice) =
            own.modifiers.iter().find(|m| is_its(m)).and_then(|m| m.choice.clone())
        {
            option = choice;
        }
        match shown.map(|was| (&before[was], after_of[was])) {
            Some((_, None)) => {
                own.modifiers.retain(|modifier| !is_its(modifier));
                continue;
            }
            Some((was, Some(now))) => {
                carry_value(&mut option.label.value, &was.label.value, &after[now].label.value);
            }
            None => {}
        }
        for modifier in own.modifiers.iter_mut().filter(|modifier| is_its(modifier)) {
            modifier.choice = Some(option.clone());
        }
        options.push(option);
    }
    let added = after.iter().enumerate().filter(|(now, _)| !after_of.contains(&Some(*now)));
    own.options = options.into_iter().chain(added.map(|(_, option)| option.clone())).collect();
}

fn carry_value<T: Clone + PartialEq>(own: &mut T, before: &T, after: &T) {
    if before != after {
        own.clone_from(after);
    }
}

/// Takes back each edit that the original's format could not hold, so that the old value stays.
/// `held` is what is left of `edited` after it has been written in that format.
pub(super) fn keep_displaced(edited: &mut Entry, unedited: &Entry, held: &Entry) {
    fn keep<T: Clone>(edited: &mut Option<T>, unedited: &Option<T>, held: &Option<T>) {
        if edited.is_some() && held.is_none() {
            edited.clone_from(unedited);
        }
    }
    keep(&mut edited.prerequisites, &unedited.prerequisites, &held.prerequisites);
    keep(&mut edited.cost, &unedited.cost, &held.cost);
    keep(&mut edited.level_cost, &unedited.level_cost, &held.level_cost);
    keep(&mut edited.availability, &unedited.availability, &held.availability);
    if held.modifiers.len() < edited.modifiers.len() {
        let subjects: HashSet<_> =
            held.modifiers.iter().map(|modifier| fold(&modifier.subject.value)).collect();
        let mut old: HashMap<_, Vec<_>> = HashMap::new();
        unedited
            .modifiers
            .iter()
            .for_each(|modifier| old.entry(modifier.subject.place).or_default().push(modifier));
        for modifier in &mut edited.modifiers {
            if let Some(&[old]) = old.get(&modifier.subject.place).map(Vec::as_slice)
                && old.subject != modifier.subject
                && !subjects.contains(&fold(&modifier.subject.value))
            {
                modifier.clone_from(old);
            }
        }
    }
}

/// Like [`carry_value`], but a value that is there throughout is edited part by part.
fn carry_within<T: Clone + PartialEq>(
    own: &mut Option<Sourced<T>>,
    [before, after]: [&Option<Sourced<T>>; 2],
    carry_parts: fn(&mut T, &T, &T),
) {
    match (own.as_mut(), before, after) {
        _ if before == after => {}
        (Some(own), Some(was), Some(now)) => carry_parts(&mut own.value, &was.value, &now.value),
        _ => own.clone_from(after),
    }
}

/// Applies edits to prerequisites. Each keeps the level that the image could not show, even if it
/// is renamed.
fn carry_needs(own: &mut Prerequisites, before: &Prerequisites, after: &Prerequisites) {
    carry_value(&mut own.is_any, &before.is_any, &after.is_any);
    let own_of = pair(&before.needs, &own.needs, &[&|need| fold(&need.name)]);
    // Only where none came or went is a new name likelier a rename than another need.
    let may_be_renamed = before.needs.len() == after.needs.len();
    let before_of = pair(
        &after.needs,
        &before.needs,
        &[&|need| fold(&need.name), &|need| {
            if may_be_renamed { String::new() } else { fold(&need.name) }
        }],
    );
    let shown: HashSet<_> = own_of.iter().flatten().collect();
    let edited = after.needs.iter().zip(before_of).map(|(now, was)| {
        let Some((was, at)) = was.and_then(|shown| Some((&before.needs[shown], own_of[shown]?)))
        else {
            return now.clone();
        };
        let mut need = own.needs[at].clone();
        carry_value(&mut need.name, &was.name, &now.name);
        carry_value(&mut need.level, &was.level, &now.level);
        need
    });
    let hidden = own.needs.iter().enumerate().filter(|(at, _)| !shown.contains(at));
    own.needs = edited.chain(hidden.map(|(_, need)| need.clone())).collect();
}

fn carry_among(own: &mut Availability, before: &Availability, after: &Availability) {
    if [before, after].iter().all(|image| image.is_exclusion == own.is_exclusion) {
        carry_words(&mut own.among, &before.among, &after.among);
    } else {
        own.clone_from(after);
    }
}

/// Replaces the words that the image showed, and keeps the others.
fn carry_words(own: &mut Vec<Text>, before: &[Text], after: &[Text]) {
    if before != after {
        let shown: HashSet<_> = before.iter().chain(after).map(|word| fold(&word.value)).collect();
        own.retain(|word| !shown.contains(&fold(&word.value)));
        own.extend_from_slice(after);
    }
}

/// Rewords `text`, a choice or a condition, as it was reworded in the name of the image's `part`.
fn carry_wording(text: &mut String, image: &Image<'_>, part: usize) -> Option<()> {
    let [main, own] = [image[0], image[part]].map(|(was, now)| Some([was.label(), now?.label()]));
    let ([main_was, main_now], [was, now]) = (main?, own?);
    let (head, tail) = was.strip_prefix(main_was)?.rsplit_once(text.as_str())?;
    let mut rests = [main_now, main_was].into_iter().filter_map(|main| now.strip_prefix(main));
    let new = rests.find_map(|rest| rest.strip_prefix(head)?.strip_suffix(tail))?;
    (!new.trim().is_empty()).then(|| new.clone_into(text))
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
    for name in before.iter().filter(|name| after.iter().all(|now| now.locale != name.locale)) {
        own.retain(|own| own.locale.is_none() || after.is_empty() || !stands_for(name, own));
    }
    for name in after.iter().filter(|name| !before.contains(name)) {
        match own.iter_mut().find(|own| stands_for(name, own)) {
            Some(own) => own.text = name.text.clone(),
            None => own.push(name.clone()),
        }
    }
}

/// A modifier, and which of the image's entries holds it.
type HeldModifier<'a> = (usize, &'a Modifier);

fn carry_modifiers(own: &mut Vec<Modifier>, image: &Image<'_>, aliases: &HashMap<String, String>) {
    fn held<'a>(entries: impl Iterator<Item = Option<&'a Entry>>) -> Vec<HeldModifier<'a>> {
        let parts = entries.enumerate().filter_map(|(part, entry)| Some((part, entry?)));
        parts
            .flat_map(|(part, entry)| entry.modifiers.iter().map(move |modifier| (part, modifier)))
            .collect()
    }
    let before = held(image.iter().map(|part| Some(part.0)));
    let after = held(image.iter().map(|part| part.1));
    let subject = |held: &HeldModifier<'_>| fold(&held.1.subject.value);
    let as_shown = |modifier: &Modifier| {
        let mut shown = modifier.clone();
        let word = &mut shown.subject.value;
        if before.iter().all(|held| subject(held) != fold(word))
            && let Some(alias) = aliases.get(word)
        {
            word.clone_from(alias);
        }
        shown
    };
    let shown: Vec<_> = own.iter().map(as_shown).collect();
    let originals: Vec<_> =
        shown.iter().map(|modifier| (usize::from(!modifier.is_fixed()), modifier)).collect();
    let sort = |held: &HeldModifier<'_>| format!("{} {:?}", held.0.min(1), held.1.amount);
    let exact = |held: &HeldModifier<'_>| sort(held) + &subject(held);
    let mut own_of = pair(&before, &originals, &[&exact, &subject]);
    // A map that gives two subjects one name cannot tell them apart again, but their order can.
    if own_of.contains(&None) && before.len() == originals.len() {
        let by_order = pair(&before, &originals, &[&sort]);
        own_of = if by_order.contains(&None) { own_of } else { by_order };
    } else if own_of.contains(&None) {
        own_of = pair(&before, &originals, &[&exact, &sort, &subject]);
    }
    let after_of = pair(
        &before,
        &after,
        &[
            &|held| format!("{} {} {:?}", held.0, subject(held), held.1.amount),
            &|held| format!("{} {}", held.0, subject(held)),
            &|held| format!("{} {:?}", held.0, held.1.amount),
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
        let mut modifier = own[at].clone();
        let label = modifier.choice.as_mut().map(|choice| &mut choice.label.value);
        for text in label.into_iter().chain(&mut modifier.condition) {
            carry_wording(text, image, part);
        }
        neighbours.entry(part).or_insert_with(|| modifier.clone());
        edited[at] = now.map(|now| {
            carry_value(&mut modifier.subject.value, &was.subject.value, &now.subject.value);
            carry_value(&mut modifier.amount, &was.amount, &now.amount);
            carry_value(&mut modifier.condition, &was.condition, &now.condition);
            modifier
        });
    }
    let added = after.iter().zip(is_new).filter(|(_, is_new)| *is_new).map(|(&(part, new), _)| {
        match neighbours.get(&part) {
            Some(neighbour) if part > 0 => Modifier {
                condition: neighbour.condition.clone(),
                choice: neighbour.choice.clone(),
                ..new.clone()
            },
            _ => new.clone(),
        }
    });
    *own = edited.into_iter().flatten().chain(added).collect();
}

/// For each of `left`, the one of `right` that shares the earliest of `keys` with it, in order.
fn pair<T>(left: &[T], right: &[T], keys: &[&dyn Fn(&T) -> String]) -> Vec<Option<usize>> {
    let mut matching = Matching::new(left, right);
    for key in keys {
        matching.pass(|item| Some(key(item)), |item| Some(key(item)));
    }
    matching.right_of
}
