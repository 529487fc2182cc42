//! Blocks as a page that needs no other file. The templates escape every text given to them.

use askama::Template;
use loreport_diff::Op;

use super::{Block, ColumnType, Face, Item, Page};

impl Page {
    /// A page that needs no other file.
    pub fn html(&self) -> String {
        PageHtml { page: self }.to_string() + "\n"
    }
}

#[derive(Template)]
#[template(path = "page.html")]
struct PageHtml<'a> {
    page: &'a Page,
}

#[derive(Template)]
#[template(path = "list.html")]
struct ListHtml<'a> {
    items: &'a [Item],
}

/// A template cannot include itself, so a list inside a list comes from here.
fn list(items: &[Item]) -> String {
    ListHtml { items }.to_string()
}

impl Face {
    fn tag(self) -> Option<&'static str> {
        match self {
            Self::Plain | Self::Revealed => None,
            Self::Strong => Some("b"),
            Self::Emphasised => Some("i"),
            Self::Marked(op) => Some(if op == Op::Added { "ins" } else { "del" }),
        }
    }
}
