//! Rules that say `extends: "built_in"`.
//!
//! They are written out whole, so that one reader checks every rules file and a replay can carry all its rules. Each
//! piece of the whole text remembers where it came from, for errors to point at.

use super::{
    Rules,
    read::{FORMAT, LISTS, ROOT_KEYS},
};
use crate::source::{Error, FileKind, Node, Reader, Source, Span, fold_name};

/// The built-in rules with a file's changes.
#[derive(Default)]
pub(super) struct Extension {
    pub text: String,
    /// Where each piece of the text starts, and what it is.
    pieces: Vec<(usize, Origin)>,
}

#[derive(Clone)]
enum Origin {
    /// A copy of the file from this byte on.
    Copied(usize),
    /// A part of the built-in rules, which is wrong only through this entry of the file.
    Inherited(Span),
}

impl Extension {
    /// `None` if the file extends nothing.
    pub fn of(source: &Source) -> Result<Option<Self>, Error> {
        let reader = Reader::new(source);
        let Some(root) = reader.root(FileKind::Rules, FORMAT, &ROOT_KEYS) else { return Err(reader.error()) };
        let Some(extends) = root.get("extends") else { return Ok(None) };
        extends.choice([("built_in", ())].into_iter());

        let built_in = Rules::built_in();
        let base_reader = Reader::new(&built_in.source);
        let base = base_reader.root(FileKind::Rules, FORMAT, &ROOT_KEYS).expect("the built-in rules are valid");
        let inherited = |key| base.get(key).expect("the built-in rules have every part");
        let mut whole = Self::default();
        whole.inherit("(\n    walls: ", extends);
        match root.get("walls") {
            Some(walls) => whole.merge(inherited("walls"), walls),
            None => whole.inherit(inherited("walls").text(), extends),
        }
        for key in LISTS {
            whole.inherit(&format!(",\n    {key}: ["), extends);
            whole.merge_list(inherited(key).list(), root.list(key), extends);
            whole.inherit("\n    ]", extends);
        }
        whole.inherit(",\n)\n", extends);
        Ok(reader.finish(Some(Some(whole)))?.0)
    }

    /// The place in the file that a place in the whole text is due to.
    pub fn origin_of(&self, span: &Span) -> Span {
        let after = self.pieces.partition_point(|(start, _)| *start <= span.start);
        let end = self.pieces.get(after).map_or(self.text.len(), |(start, _)| *start);
        match &self.pieces[after - 1] {
            (start, Origin::Copied(from)) => from + span.start - start..from + span.end.min(end) - start,
            (_, Origin::Inherited(entry)) => entry.clone(),
        }
    }

    fn push(&mut self, text: &str, origin: Origin) {
        self.pieces.push((self.text.len(), origin));
        self.text += text;
    }

    fn inherit(&mut self, text: &str, through: Node) {
        self.push(text, Origin::Inherited(through.span()));
    }

    fn copy(&mut self, node: Node) {
        self.push(node.text(), Origin::Copied(node.span().start));
    }

    /// The built-in kinds keep their places, and new ones follow.
    fn merge_list(&mut self, base: Vec<Node>, own: Vec<Node>, extends: Node) {
        let mut own: Vec<_> = own.into_iter().map(|entry| (name_of(entry), entry)).collect();
        for entry in base {
            self.inherit("\n        ", extends);
            let name = name_of(entry);
            match own.iter().position(|(other, _)| *other == name) {
                Some(place) => self.merge(entry, own.remove(place).1),
                None => self.inherit(entry.text(), extends),
            }
            self.inherit(",", extends);
        }
        for (_, entry) in own {
            self.inherit("\n        ", entry);
            self.copy(entry);
            self.inherit(",", entry);
        }
    }

    /// Two records become one, and so do records within them. Any other value is replaced.
    fn merge(&mut self, base: Node, own: Node) {
        let Some((mut inherited, given)) = base.entries().zip(own.entries()) else { return self.copy(own) };
        self.inherit("(", own);
        for (key, place, value) in given {
            self.push(&key, Origin::Inherited(place));
            self.inherit(": ", own);
            match inherited.iter().position(|(other, ..)| *other == key).map(|nth| inherited.remove(nth).2) {
                // Only the built-in spelling of a name is certain to be the one that everything else expects.
                Some(name) if key == "name" => self.inherit(name.text(), value),
                Some(before) => self.merge(before, value),
                None => self.copy(value),
            }
            self.inherit(", ", own);
        }
        inherited.into_iter().for_each(|(key, _, value)| self.inherit(&format!("{key}: {}, ", value.text()), own));
        self.inherit(")", own);
    }
}

/// An entry's name, folded. A faulty one is reported when the whole text is read.
fn name_of(entry: Node) -> Option<String> {
    let (.., name) = entry.entries()?.into_iter().find(|(key, ..)| key == "name")?;
    Some(fold_name(&ron::from_str(name.text()).unwrap_or_else(|_| name.text().to_owned())).collect())
}
