//! What the comparison with xmllint cannot show: refusals, limits and the index.

use loreport_ir::Node;

use super::Filter;
use crate::layer::Fault;
use crate::layer::tree::{Id, ROOT, Tree};

fn item(name: &str) -> Node {
    Node::map("item", [Node::leaf("name", name)])
}

fn items(count: usize) -> Tree {
    Tree::new(&Node::map("items", (0..count).map(|number| item(&number.to_string()))))
}

fn select(tree: &mut Tree, filter: &str) -> Vec<Id> {
    Filter::parse(filter).unwrap().select(tree, &[ROOT], "item").unwrap()
}

#[test]
fn what_is_not_xpath_is_invalid() {
    let broken =
        ["name = 'a", "name =", "a b", "a]", "(a", " ", "$a", "a == b", "name = ‘a’", "a/"];
    let ill_typed = ["ends-with(a, 'b')", "count('a')", "not()", "1 | a", "'a'/b", "up::a"];
    for filter in broken.into_iter().chain(ill_typed) {
        assert!(matches!(Filter::parse(filter), Err(Fault::Invalid(_))), "{filter}");
    }
}

#[test]
fn what_is_left_out_is_refused() {
    let deep = format!("{}a{}", "(".repeat(10_000), ")".repeat(10_000));
    for filter in ["id('a')", "lang('en')", "x:a", "namespace::*", "a]/b[c", &deep] {
        assert!(matches!(Filter::parse(filter), Err(Fault::Unsupported(_))), "{filter}");
    }
}

#[test]
fn long_chains_need_no_stack() {
    let chain = format!("{}name = {}2", "0 or ".repeat(50_000), "-".repeat(50_000));
    assert_eq!(select(&mut items(3), &chain).len(), 1);
}

#[test]
fn a_filter_that_would_never_end_is_stopped() {
    let filter = Filter::parse(&format!("{}x{}", "//*[".repeat(20), "]".repeat(20))).unwrap();
    assert!(filter.select(&mut items(20), &[ROOT], "item").unwrap_err().has_code("too-costly"));
}

#[test]
fn the_index_follows_every_edit() {
    let mut tree = items(100);
    let [seventh] = select(&mut tree, "name = '7'")[..] else { panic!("one is called 7") };
    let name = tree.named(seventh, "name").next().unwrap();
    tree.refill(name, &Node::leaf("name", "new")).unwrap();
    assert_eq!(select(&mut tree, "name = '7'"), []);
    tree.append(ROOT, &item("new")).unwrap();
    assert_eq!(select(&mut tree, "name = 'new'").len(), 2);
    tree.refill(name, &Node::leaf("name", "")).unwrap();
    assert_eq!(select(&mut tree, "name = ''"), [seventh]);
    tree.remove(seventh);
    assert_eq!(select(&mut tree, "name = ''"), []);
    assert_eq!(select(&mut tree, "name = '3' and position() = 4").len(), 1);
}
