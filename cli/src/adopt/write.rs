//! The edits of a round: attributes on the game's types, and mirrors after them.

use std::collections::BTreeSet;
use std::path::Path;

use heck::ToUpperCamelCase;
use quote::{ToTokens, quote};
use savewright_compiler::diagnostic::{Edit, Span};
use savewright_compiler::front::{Site, is_name};
use syn::ext::IdentExt;
use syn::{Data, DeriveInput};

use super::attributes::{Arguments, attribute, print};
use super::fields::Wanted;
use super::mirror::{self, Mirror};
use super::round::{DERIVE, Round, schema_name, span_of};
use super::twins::{self, Member, Twins};

/// Ends the summary's line about a value that goes through serde.
const UNCHECKED: &str = " through serde, which the history cannot check";

impl<'a> Round<'a> {
    /// Writes the derive and the attributes that a type lacks.
    pub fn edit(
        &mut self,
        site: Site,
        input: &DeriveInput,
        mut twins: Twins<'_>,
        is_derived: bool,
        condition: Option<&str>,
    ) {
        let DeriveInput { attrs, vis, ident, .. } = input;
        let count = self.result.edits.len();
        let keyword = match &input.data {
            Data::Struct(own) => own.struct_token.to_token_stream(),
            Data::Enum(own) => own.enum_token.to_token_stream(),
            Data::Union(own) => own.union_token.to_token_stream(),
        };
        let head = span_of(site, quote!(#vis #keyword));
        if !is_derived {
            match twins::serde_derive(&Arguments::of(attrs, "derive")) {
                Some(serde) => {
                    let end = site.span.start + serde.last.byte_range().end;
                    self.insert(site.span, end, format!(", {DERIVE}"));
                }
                None => self.insert_before(head, attribute(&format!("derive({DERIVE})"), None)),
            }
            let name = self.free_name(&schema_name(input), site);
            twins.arguments.extend((ident.unraw() != name).then(|| format!("name = {name:?}")));
        }
        if let Some(remote) = self.serde_remote(site).filter(|_| !is_derived) {
            let given = print(input.generics.split_for_impl().1);
            let given = if remote.contains('<') { "" } else { &given };
            twins.arguments.insert(0, format!("remote = {remote}{given}"));
            let has_getter =
                |own: &Member<'_>| Arguments::of(own.attributes, "serde").has("getter");
            if twins.members.iter().any(has_getter) {
                twins.arguments.insert(1, "converted".into());
                mirror::from_getters(input, &remote).inspect(|text| self.insert_after(site, text));
            }
        }
        let members = twins.members.iter();
        let members =
            members.map(|own| (span_of(site, &own.tokens), own.attributes, &own.arguments));
        for (at, attributes, arguments) in members.chain([(head, &attrs[..], &twins.arguments)]) {
            let written = Arguments::of(attributes, "save");
            let is_missing =
                |own: &&String| !written.has(own.split([' ', '(', ',']).next().unwrap_or(own));
            let missing = Vec::from_iter(arguments.iter().filter(is_missing).cloned());
            if missing.iter().any(|own| own == "serde") {
                let field = &self.project.sources[at];
                self.result.summary.push(format!("Stored `{field}` of `{ident}`{UNCHECKED}"));
            }
            if !missing.is_empty() {
                self.insert_before(
                    at,
                    attribute(&format!("save({})", missing.join(", ")), condition),
                );
            }
        }
        if self.result.edits.len() > count {
            let file = self.project.sources[site.span.file].name();
            let verb = if is_derived { "Completed" } else { "Derived" };
            self.result.summary.push(format!("{verb} `{ident}` in {file}"));
        }
    }

    /// Writes the mirror of a type that a macro makes, where it sees the private fields.
    pub fn mirror_made_type(
        &mut self,
        call: Site,
        input: &DeriveInput,
        twins: &Twins<'_>,
        condition: Option<&str>,
    ) {
        let (path, name) = (input.ident.to_string(), input.ident.unraw().to_string());
        let mirror = match twins::is_bitflags(input) {
            true => Some(Mirror::through_serde()),
            false => Mirror::of(input, twins, &input.generics, &mut |ty| Some(print(ty))),
        };
        mirror.inspect(|mirror| self.add_mirror(call, mirror, [&path, &name], condition));
    }

    /// Writes the one mirror of another crate's type, in a package that all its users can see.
    pub fn add_wanted(&mut self, uses: &[Wanted]) {
        let package = |own: &Wanted| self.lookup.package(own.user.module);
        let is_seen =
            |own: &&Wanted| uses.iter().all(|all| self.reaches(package(all), package(own)));
        let Some(Wanted { user, path, key: (_, name), mirror, condition }) =
            uses.iter().find(is_seen)
        else {
            let Wanted { user, path, key: (_, name), mirror, .. } = &uses[0];
            let message =
                format!("`{name}` is not adopted: several packages hold it, and it has one mirror");
            let text = mirror.print(&format!("{name}Mirror"), path, name, None);
            let help = format!("write this in a package that all of them use:\n{text}");
            return self.leave(*user, user.span, message, [help]);
        };
        self.add_mirror(*user, mirror, [path, name], condition.as_deref());
    }

    fn reaches(&self, from: &Path, to: &Path) -> bool {
        let (mut waiting, mut seen) = (vec![from.to_owned()], BTreeSet::new());
        while let Some(package) = waiting.pop() {
            if seen.insert(package.clone()) {
                waiting.extend(self.lookup.libraries(&package).into_iter().map(|(_, dir)| dir));
            }
        }
        seen.contains(to)
    }

    fn add_mirror(
        &mut self,
        after: Site,
        mirror: &Mirror,
        [path, name]: [&str; 2],
        when: Option<&str>,
    ) {
        let after = self.calls.expanded.get(&after.span.file).copied().unwrap_or(after);
        let name = self.free_name(name, after);
        let declared = self.lookup.names(after.module);
        let mut ident = format!("{name}Mirror");
        while declared.iter().any(|(own, ..)| *own == ident) {
            ident += "Mirror";
        }
        self.insert_after(after, &mirror.print(&ident, path, &name, when));
        let file = self.project.sources[after.span.file].name();
        let how = if mirror.is_through_serde() { UNCHECKED } else { "" };
        self.result.summary.push(format!("Mirrored `{path}` in {file}{how}"));
    }

    /// Takes a name in the schema. The second type with one name gets that of its file before it.
    fn free_name(&mut self, name: &str, site: Site) -> String {
        let path = self.lookup.package(site.module).to_owned();
        let file = self.project.sources[site.span.file].path();
        let words = [file.file_stem(), file.parent().and_then(Path::file_name), path.file_name()];
        let mut words = words.into_iter().flatten().map(|own| own.to_string_lossy());
        let word = words.find(|own| !matches!(&**own, "mod" | "lib" | "main" | "src"));
        let longer = word.map(|own| own.to_upper_camel_case() + name).filter(|own| is_name(own));
        let numbered = (2..).map(|number| format!("{name}{number}"));
        let mut all = [name.into()].into_iter().chain(longer).chain(numbered);
        all.find(|own| self.names.insert(own.clone())).unwrap_or_default()
    }

    fn insert(&mut self, file: Span, at: usize, text: String) {
        self.result.edits.push(Edit { span: Span::new(file.file, at..at), text });
    }

    /// Returns what stands before a place in its line.
    fn lead(&self, at: Span) -> &'a str {
        let before = &self.project.sources[at.file].text()[..at.start];
        before.rsplit('\n').next().unwrap_or_default()
    }

    /// Writes an attribute on a line of its own, if what follows has one.
    fn insert_before(&mut self, at: Span, attribute: String) {
        let lead = self.lead(at);
        let gap = if lead.trim().is_empty() { format!("\n{lead}") } else { " ".into() };
        self.insert(at, at.start, attribute + &gap);
    }

    /// Writes an item after another, and after the comment that ends its line.
    fn insert_after(&mut self, item: Site, text: &str) {
        let (lead, all) = (self.lead(item.span), self.project.sources[item.span.file].text());
        let indent = &lead[..lead.len() - lead.trim_start().len()];
        let rest = all[item.span.end..].split('\n').next().unwrap_or_default();
        let skipped = if rest.trim_start().starts_with("//") { rest.len() } else { 0 };
        let lines = String::from_iter(text.lines().map(|line| format!("\n{indent}{line}")));
        self.insert(item.span, item.span.end + skipped, format!("\n{lines}"));
    }
}
