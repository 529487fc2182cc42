//! The bonuses that the game's own data uses most, and those that house rules want most, in plain words.

/// What a person needs to know to add one kind of bonus.
#[derive(Clone, Copy, Debug)]
pub struct Bonus {
    /// What to call it.
    pub label: &'static str,
    /// What it does.
    pub meaning: &'static str,
    /// The fields to ask for, with blanks between them. There are none if it is one value, or takes none.
    pub inputs: &'static str,
}

/// The bonus that a field called `name` is inside one called `parent`, if it is among those explained.
pub fn explained(parent: &str, name: &str) -> Option<Bonus> {
    let lines =
        include_str!("bonuses.tsv").lines().filter(|_| crate::references::is_effect_list(parent));
    let mut parts =
        lines.filter_map(|line| line.strip_prefix(name)?.strip_prefix('\t')).next()?.split('\t');
    Some(Bonus {
        label: parts.next()?,
        meaning: parts.next()?,
        inputs: parts.next().unwrap_or_default(),
    })
}

#[cfg(test)]
mod tests {
    #[test]
    fn each_line_is_a_bonus_that_the_game_knows() {
        let known = crate::check::effects::names();
        for (name, _) in
            include_str!("bonuses.tsv").lines().filter_map(|line| line.split_once('\t'))
        {
            assert!(known.contains(&name) && super::explained("bonus", name).is_some(), "{name}");
        }
    }
}
