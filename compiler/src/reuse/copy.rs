//! Spells the code of one step's hook in the names of another step.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use savewright_model::program::{Hook, HookSignature};
use savewright_model::{Link, Member, Place, Schema, StepId, Type};

use crate::diff::lines::Lines;
use crate::diff::members::{self, all_members};
use crate::evolution::hook_code::{HookCode, Piece, Role, copied_from, is_copied_from};
use crate::evolution::step_source;
use crate::front::imports::Import;

/// A hook of the other line, after `at` of its steps.
pub(super) struct Original<'a> {
    pub(super) lines: &'a Lines<'a>,
    pub(super) at: usize,
    pub(super) hook: Hook<'a>,
    /// Its file and its method.
    pub(super) code: Option<(&'a HookCode<'a>, &'a Piece)>,
}

/// A hook's code, in the names of the step that takes it over.
pub(super) struct Copy {
    /// The lines that say where it comes from.
    pub(super) sources: String,
    /// The original's comments and attributes.
    pub(super) comments: String,
    /// What stands between its name and its body.
    pub(super) signature: String,
    pub(super) body: String,
    /// The other pieces that it needs, each with its name and its code.
    pub(super) needs: Vec<(Role, String, String)>,
    /// What follows each `use`, with the name that it brings in.
    pub(super) imports: Vec<(Option<String>, String)>,
    /// Whether the original is a draft's stub.
    pub(super) is_stub: bool,
}

impl<'a> Original<'a> {
    pub(super) fn link(&self) -> Link<'a> {
        self.lines.other[self.at]
    }

    /// Lists the types of the old values that it receives.
    pub(super) fn inputs(&self) -> Vec<Type> {
        match &self.hook.signature {
            HookSignature::Convert { old, .. } => vec![old.clone()],
            HookSignature::Prune => vec![Type::Named(self.hook.place.type_name.clone())],
            HookSignature::Variant(fields) => fields.iter().map(|(_, ty)| (*ty).clone()).collect(),
            HookSignature::Adjust(removed) => {
                removed.iter().map(|field| field.ty.clone()).collect()
            }
        }
    }

    /// Gives the type of the new value that it makes or adjusts.
    pub(super) fn output(&self) -> Type {
        match &self.hook.signature {
            HookSignature::Convert { new, .. } => new.clone(),
            _ => Type::Named(self.hook.new_type.into()),
        }
    }

    /// Says whether its code, or what that needs, has this word.
    pub(super) fn mentions(&self, word: &str) -> bool {
        self.code.is_some_and(|(file, hook)| file.code_of(hook).iter().any(|(_, own)| *own == word))
    }

    /// Finds the name that a place of the step's old or new version has for the copy.
    fn name_of(&self, is_new: bool, place: &Place) -> Option<String> {
        let (lines, at) = (self.lines, self.at);
        let path = match is_new {
            true => lines.new.types.path(&lines.new_place(at + 1, place)?),
            false => lines.old().types.path(&lines.old_place(at, place)?),
        };
        path.rsplit('.').next().map(str::to_owned)
    }

    /// Lists the names that each field within the hook's reach has for the copy, by its own name.
    pub(super) fn field_names(&self) -> BTreeMap<&'a str, BTreeSet<String>> {
        let (link, output, mut names) =
            (self.link(), self.output(), BTreeMap::<_, BTreeSet<_>>::new());
        for (is_new, schema, starts) in
            [(false, link.old, self.inputs()), (true, link.new, vec![output])]
        {
            let held = schema.types.held_by(starts.iter().collect());
            for (name, def) in schema.types.iter().filter(|(name, _)| held.contains(name)) {
                for entry in all_members(def).into_iter().filter(|entry| entry.field.is_some()) {
                    let own = self.name_of(is_new, &Place::new(name, entry.member));
                    names.entry(entry.name).or_default().insert(own.unwrap_or(entry.name.into()));
                }
            }
        }
        names
    }

    /// Gives the words that change in a run of tokens, each with its offset and its length.
    fn new_words(&self, words: &[(usize, &str)], step: StepId) -> Vec<(Range<usize>, String)> {
        let (link, fields) = (self.link(), self.field_names());
        let word =
            |index: Option<usize>| index.and_then(|index| words.get(index)).map_or("", |own| own.1);
        let side = |module: &str| -> Option<(bool, &Schema)> {
            [(false, link.old), (true, link.new)]
                .into_iter()
                .find(|(_, own)| own.version.module() == module)
        };
        let new_word = |index: usize| {
            let (own, before) = (words[index].1, |count| word(index.checked_sub(count)));
            let in_path = |count| (before(count - 1) == ":").then(|| before(count));
            if let Some((is_new, _)) = side(own).filter(|_| before(1) != ".") {
                Some(if is_new { step.to } else { step.from }.module())
            } else if own == link.id().hooks_type() {
                Some(step.hooks_type())
            } else if let Some((is_new, _)) = in_path(3).and_then(side) {
                self.name_of(is_new, &Place::new(own, Member::Whole))
            } else if let Some((is_new, schema)) = in_path(3).and(in_path(6)).and_then(side) {
                let variants = members::members(schema.types.get(before(3))?);
                let variant = variants.iter().find(|entry| entry.name == own)?;
                self.name_of(is_new, &Place::new(before(3), variant.member))
            } else {
                let is_field = before(1) == "."
                    && !["self", "."].contains(&before(2))
                    && word(Some(index + 1)) != "(";
                fields.get(own).filter(|names| is_field && names.len() == 1)?.first().cloned()
            }
        };
        let each = words
            .iter()
            .enumerate()
            .map(|(index, (at, own))| (*at..at + own.len(), new_word(index)));
        each.filter_map(|(range, new)| Some((range, new?))).collect()
    }

    fn translated(&self, file: &HookCode<'_>, range: Range<usize>, step: StepId) -> String {
        let mut text = file.text[range.clone()].to_owned();
        for (own, new) in self.new_words(&file.words(&range), step).into_iter().rev() {
            text.replace_range(own.start - range.start..own.end - range.start, &new);
        }
        text
    }

    /// Lists the tokens of its code as the copy would have them.
    fn tokens(&self, step: StepId) -> Option<Vec<String>> {
        let words = self.code.map(|(file, hook)| file.code_of(hook))?;
        let new = BTreeMap::from_iter(
            self.new_words(&words, step).into_iter().map(|(at, new)| (at.start, new)),
        );
        Some(
            words
                .iter()
                .map(|(at, word)| new.get(at).map_or(*word, String::as_str).to_owned())
                .collect(),
        )
    }

    fn is_in_draft(&self) -> bool {
        self.link().new.version == self.lines.new.version
    }

    /// Says whether it only does the work of steps that the own line's saves have taken.
    pub(super) fn is_from_own_line(&self) -> bool {
        let taken = BTreeSet::from_iter(self.lines.own.iter().map(|link| link.id().to_string()));
        self.code.is_some_and(|(file, hook)| file.origins(hook).is_subset(&taken))
    }

    /// Says whether a hook of the own line, for the same place, is this one or a copy of it.
    pub(super) fn is_same(&self, own: &Self, step: StepId) -> bool {
        match (self.code, own.code) {
            (Some((file, hook)), Some((own_file, own_hook))) => {
                file.origins(hook).is_subset(&own_file.origins(own_hook))
                    || self.tokens(step) == own.tokens(step)
            }
            // The draft is about to get a copy of that hook.
            (None, _) => self.is_in_draft(),
            _ => false,
        }
    }

    /// Says whether the two may make one fix: they have one rule, or a statement, in common.
    pub(super) fn may_be_same(&self, own: &Self) -> bool {
        let statements = |hook: &Self| {
            let tokens = hook.tokens(self.link().id()).unwrap_or_default();
            let parts = tokens.split_inclusive(|word| [";", "{", "}"].contains(&word.as_str()));
            BTreeSet::from_iter(
                parts
                    .filter(|part| part.len() > 2 && part[part.len() - 1] == ";")
                    .map(<[_]>::concat),
            )
        };
        let is_whole = |hook: &Self| {
            hook.hook.rules.iter().any(|rule| rule.starts_with("convert ") || !rule.contains('.'))
        };
        is_whole(self) && is_whole(own) || !statements(self).is_disjoint(&statements(own))
    }

    /// Copies its code for this step.
    pub(super) fn copy(&self, step: StepId) -> Option<Copy> {
        let (file, hook) = self.code?;
        let text = |range| self.translated(file, range, step);
        let (needed, own) = (file.needed_by(hook), file.step.to_string());
        let earlier =
            file.origins(hook).into_iter().filter(|origin| !self.is_in_draft() || *origin != own);
        let mut sources: String = earlier.map(|origin| copied_from(&origin, None)).collect();
        sources.extend(self.is_in_draft().then(|| copied_from(&own, Some(file.digest(hook)))));

        let lead = text(hook.range.start..hook.marks[0]);
        let lead = lead.rsplit_once('\n').map_or("", |(above, _)| above).lines().map(str::trim);
        let words = BTreeSet::from_iter(
            needed.iter().flat_map(|piece| file.words(&piece.range)).map(|own| own.1),
        );
        // What the file imports and never names is a trait.
        let is_trait = |name: &str| {
            file.words(&(0..file.text.len())).iter().filter(|own| own.1 == name).count() == 1
        };
        let is_needed = |import: &&Import| {
            import.name.as_deref().is_none_or(|name| words.contains(name) || is_trait(name))
        };
        Some(Copy {
            sources,
            comments: lead
                .filter(|line| !is_copied_from(line))
                .map(|line| format!("    {line}\n"))
                .collect(),
            signature: text(hook.marks[0] + hook.name.len()..hook.marks[1]),
            body: text(hook.marks[1]..hook.range.end),
            needs: needed[1..]
                .iter()
                .map(|own| (own.role, own.name.clone(), text(own.range.clone())))
                .collect(),
            imports: file
                .imports
                .iter()
                .filter(is_needed)
                .map(|import| self.import(import, step))
                .collect(),
            is_stub: self.is_in_draft()
                && !step_source::placeholders(&file.text[hook.marks[1]..hook.range.end]).is_empty(),
        })
    }

    fn import(&self, Import { path, name }: &Import, step: StepId) -> (Option<String>, String) {
        let own = self.link().id();
        let renamed = |word: &String| {
            let mut modules = [(own.from, step.from), (own.to, step.to)].into_iter();
            modules
                .find(|(old, _)| old.module() == *word)
                .map_or(word.clone(), |(_, new)| new.module())
        };
        let (path, name) = (Vec::from_iter(path.iter().map(renamed)), name.as_ref().map(renamed));
        let end = match &name {
            None => "::*".into(),
            Some(name) if path.last() != Some(name) => format!(" as {name}"),
            _ => String::new(),
        };
        (name, path.join("::") + &end)
    }
}
