//! Puts records back into their lists, and lists into their owners.

use foldhash::HashMap;
use loreport_ir::entry::put;
use loreport_ir::limits::{MAX_DEPTH, too_deep};
use loreport_ir::outline::Placed;
use loreport_ir::{Dataset, Diagnostic, Node, Record, Result, SECTION_FIELD, Str, Value, outline};

use super::ids::REPEAT_FIELD;
use super::lists::{EFFECTS, Within};
use super::owners::Owners;
use super::{CATEGORY, ROOT, ROOT_FIELD, entry, ids, links, lists, owners, section_of};
use crate::{EFFECT, ID_FIELD, prose};

/// The list that a record goes into.
#[derive(Clone)]
struct ListAddress {
    /// The position of the record that has the list. `None` for the root.
    owner: Option<usize>,
    /// The list's address within its owner.
    section: Str,
}

/// A record in its list. The id is empty for a new entry, which is numbered last.
struct ListedRecord {
    position: usize,
    section: Str,
    id: Str,
}

pub(crate) fn write(dataset: &Dataset) -> Result<Node> {
    let mut frame =
        dataset.document().map_or_else(|| new_frame(dataset), |document| document.fields.clone());
    frame.name = frame.remove(ROOT_FIELD).map_or(ROOT.into(), |name| name.text().into());
    frame.value = Value::markup(frame.children().to_vec());

    let members = members(&dataset.records, &frame)?;
    let mut root = assemble(frame, None, &members, &dataset.records)?;
    ids::name_new_entries(&mut root);
    prose::write_all(&root)
}

/// `dataset` with an id for each new entry that writing would give one which has been used: by an
/// entry of an `earlier` version, or by a link. `None` if there is no such entry.
pub(crate) fn number_after(dataset: &Dataset, earlier: &[&Dataset]) -> Option<Dataset> {
    let frame =
        dataset.document().map_or_else(|| new_frame(dataset), |document| document.fields.clone());
    let mut new_entries: Vec<_> = members(&dataset.records, &frame)
        .ok()?
        .into_iter()
        .flat_map(|(owner, members)| members.into_iter().map(move |member| (owner, member)))
        .filter(|(_, member)| member.id.is_empty())
        .collect();
    new_entries.sort_by_key(|(_, member)| member.position);
    new_entries.first()?;

    let paths =
        |version: &Dataset| -> Vec<_> { version.items().filter_map(links::path_of).collect() };
    let present = highest_numbers(paths(dataset));
    let linked = links::all(dataset).into_iter().map(|(path, _)| path);
    let mut used = highest_numbers(earlier.iter().flat_map(|version| paths(version)).chain(linked));
    used.retain(|list, highest| present.get(list).is_none_or(|present| *highest > *present));

    let (owners, mut numbered) = (Owners::of(&dataset.records), dataset.clone());
    for (owner, ListedRecord { position, section, .. }) in new_entries {
        let Some(address) =
            owner.map_or(Some(Str::default()), |owner| owners.addresses[owner].clone())
        else {
            continue;
        };
        let section = ids::join(&address, &section);
        let Some(highest) = used.get_mut(&links::list_path(&section)) else { continue };
        *highest += 1;
        let fields = &mut numbered.records[position].fields;
        put(fields, Node::leaf(ID_FIELD, ids::with_number(*highest)), &[]);
        if section != EFFECTS {
            put(fields, Node::leaf(SECTION_FIELD, section), &[]);
        }
        numbered.records[position] = crate::identity::record(fields.clone());
    }
    Some(numbered)
}

/// The highest number in each list that `paths` lead into or through.
fn highest_numbers(paths: impl IntoIterator<Item = String>) -> HashMap<String, u64> {
    let mut highest = HashMap::default();
    for path in paths {
        for (at, _) in path.match_indices('.') {
            if let Some(number) = path[at + 1..].split('.').next().and_then(ids::number) {
                let known: &mut u64 = highest.entry(path[..at].to_owned()).or_default();
                *known = u64::from(number).max(*known);
            }
        }
    }
    highest
}

/// The root's attributes are those that Savage Worlds exporters write.
fn new_frame(dataset: &Dataset) -> Node {
    let mut children = vec![Node::leaf("@version", "4"), Node::leaf("@release", "5.2|CoreRPG:4")];
    if dataset.records.is_empty() || dataset.of_kind(EFFECT).next().is_some() {
        children.push(Node::leaf(EFFECTS, ""));
    }
    Node::map(ROOT, children)
}

/// The entries of each owner, in order.
type Members = HashMap<Option<usize>, Vec<ListedRecord>>;

fn members(records: &[Record], frame: &Node) -> Result<Members> {
    let owners = Owners::of(records);
    let stated = records.iter().map(|record| stated_home(record, &owners, frame));
    let stated = stated.collect::<Result<Vec<_>>>()?;
    let directory = Directory::new(records, &stated);
    let mut previous: HashMap<&str, ListAddress> = HashMap::default();
    let mut members = Members::default();
    for (position, record) in records.iter().enumerate().filter(|(_, record)| !record.is_document())
    {
        let mut id = record.fields.text_of(ID_FIELD).unwrap_or_default();
        let home = match (&stated[position], record.fields.text_of(SECTION_FIELD)) {
            (Some(home), _) => home.clone(),
            (None, Some(name)) => directory.list_of(name, record)?,
            (None, None) => directory.usual_list(record.kind(), previous.get(record.kind())),
        };
        if owners.addresses[position].is_none() || stated[position].is_none() {
            id = "";
        }
        previous.insert(record.kind(), home.clone());
        let member = ListedRecord { position, section: home.section, id: id.into() };
        members.entry(home.owner).or_default().push(member);
    }
    Ok(members)
}

/// The list whose address `record` gives, if it gives one of a list of its kind.
fn stated_home(record: &Record, owners: &Owners, frame: &Node) -> Result<Option<ListAddress>> {
    let id = record.fields.text_of(ID_FIELD).unwrap_or_default();
    let Some(section) = section_of(record) else { return Ok(None) };
    if record.is_document() || lists::kind_at(section, id) != record.kind() {
        return Ok(None);
    }
    if section.split('/').count() > MAX_DEPTH {
        return Err(too_deep().on(record, &record.fields).into());
    }
    let (owner, inside) = match owners.owner_of(section) {
        Some((owner, inside)) => (Some(owner), inside),
        None => (None, section),
    };
    let is_entry = |address: &&str| address.rsplit('/').next().and_then(ids::number).is_some();
    // The first release kept owners in the document, so one may be there instead.
    if let Some(missing) = owners::prefixes(inside).rfind(is_entry)
        && !(owner.is_none() && has_descendant(frame, missing))
    {
        let message = format!("{} belongs to `{missing}`, which is not there", record.title());
        let help = "remove it too, or put another owner's name in its `#section`";
        return Err(unwritable(record, message, help).into());
    }
    Ok(Some(ListAddress { owner, section: inside.into() }))
}

fn has_descendant(node: &Node, address: &str) -> bool {
    let (step, rest) = address.split_once('/').unwrap_or((address, ""));
    node.all(lists::element_name(step)).any(|child| rest.is_empty() || has_descendant(child, rest))
}

fn unwritable(record: &Record, message: String, help: &str) -> Diagnostic {
    let field = record.fields.child(SECTION_FIELD).unwrap_or(&record.fields);
    Diagnostic::error("unwritable", message).help(help).on(record, field)
}

/// Finds a list for a record that gives no address.
struct Directory<'a> {
    /// The positions of the possible owners, by their names in lower case.
    by_name: HashMap<String, Vec<usize>>,
    /// For each kind, the first list that has an owner and the first that has none.
    first_lists: HashMap<(&'a str, bool), &'a ListAddress>,
}

impl<'a> Directory<'a> {
    fn new(records: &'a [Record], stated: &'a [Option<ListAddress>]) -> Self {
        let mut directory = Self { by_name: HashMap::default(), first_lists: HashMap::default() };
        for (position, (record, home)) in records.iter().zip(stated).enumerate() {
            if let Some(home) = home.as_ref().filter(|home| !home.section.is_empty()) {
                directory.first_lists.entry((record.kind(), home.owner.is_some())).or_insert(home);
            }
            // A record that names its own owner is left out, so that owners never form a circle.
            if !record.is_document() && (home.is_some() || section_of(record).is_none()) {
                let name = record.identity.name.trim().to_lowercase();
                directory.by_name.entry(name).or_default().push(position);
            }
        }
        directory
    }

    /// The list for `record` of the owner called `name`.
    fn list_of(&self, name: &str, record: &Record) -> Result<ListAddress> {
        let (kind, title) = (record.kind(), record.title());
        let owner = match self.by_name.get(&name.trim().to_lowercase()).map(Vec::as_slice) {
            Some(&[only]) if !name.trim().is_empty() => only,
            Some([_, _, ..]) => {
                let message = format!("{title} belongs to `{name}`, and several have that name");
                let help = "give the address of the list, such as `npc/id-00001/edges`";
                return Err(unwritable(record, message, help).into());
            }
            _ => {
                let message = format!("there is no list `{name}` for {title}");
                let help = "give its `#section` an owner's name, or the address of a list of its \
                            kind, such as `character/edges`";
                return Err(unwritable(record, message, help).into());
            }
        };
        let section = match self.first_lists.get(&(kind, true)) {
            Some(example) => lists::list_address(&example.section).into(),
            None => lists::new_list(kind, Within::Entry),
        };
        Ok(ListAddress { owner: Some(owner), section })
    }

    /// A list without an owner comes first, so that a new item joins the library and not somebody's
    /// inventory. Among equals, a record joins the `previous` one of its kind.
    fn usual_list(&self, kind: &str, previous: Option<&ListAddress>) -> ListAddress {
        let previous = previous.filter(|home| !home.section.is_empty());
        let first = |is_owned: bool| self.first_lists.get(&(kind, is_owned)).copied();
        let unowned = previous.filter(|home| home.owner.is_none()).or(first(false));
        match unowned.or(previous).or(first(true)) {
            Some(home) => home.clone(),
            None => ListAddress { owner: None, section: lists::new_list(kind, Within::Root) },
        }
    }
}

/// `frame`, which is the root or the entry at `owner`, with its entries in its lists.
fn assemble(
    mut frame: Node,
    owner: Option<usize>,
    members: &Members,
    records: &[Record],
) -> Result<Node> {
    let mut entries: Vec<Placed> = Vec::new();
    for ListedRecord { position, section, id } in members.get(&owner).into_iter().flatten() {
        let mut fields = records[*position].fields.clone();
        let is_place =
            |field: &Node| [ID_FIELD, REPEAT_FIELD, SECTION_FIELD].contains(&&*field.name);
        fields.children_mut().retain(|field| !is_place(field));
        let entry = Node { name: id.clone(), ..entry::write(&fields)? };
        if entries.last().is_none_or(|previous| previous.section != *section) {
            add_category(&mut frame, section);
        }
        let node = assemble(entry, Some(*position), members, records)?;
        entries.push(Placed { section: section.clone(), node });
    }
    Ok(outline::join(&frame, entries))
}

/// Makes the category that `section` names, such as `item/category[Tools]`, if its list lacks it.
fn add_category(frame: &mut Node, section: &str) {
    let Some((list, heading)) = section.rsplit_once("/category[") else { return };
    let Some(heading) = heading.strip_suffix(']') else { return };
    // Brackets and bare numbers tell namesakes apart, which only an existing category has.
    if list.contains('[') || heading.contains(']') || heading.parse::<usize>().is_ok() {
        return;
    }
    let mut node = frame;
    for step in list.split('/') {
        let children = node.children_mut();
        let index = children.iter().position(|child| child.name == step).unwrap_or_else(|| {
            children.push(Node::leaf(step, ""));
            children.len() - 1
        });
        node = &mut children[index];
    }
    let is_named = |name: &str| name.replace('/', " ") == heading;
    if !node.all(CATEGORY).any(|category| category.text_of("@name").is_some_and(is_named)) {
        node.children_mut().push(Node::map(CATEGORY, [Node::leaf("@name", heading)]));
    }
}
