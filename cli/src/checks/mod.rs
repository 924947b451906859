//! The reason for each check. A test keeps docs/reference/checks.md equal to the page here, which has to lie
//! inside the package.

use savewright_compiler::diagnostic::Code;

/// Markdown, with a section for each code.
pub const PAGE: &str = include_str!("page.md");

/// Returns the code's section, without its heading.
pub fn markdown(code: Code) -> String {
    let heading = format!("## {code}");
    let lines = PAGE.lines().skip_while(|line| *line != heading).skip(2);
    let lines: Vec<_> = lines.take_while(|line| !line.starts_with("## ")).collect();
    lines.join("\n").trim_end().to_owned()
}

/// Returns the section's first line.
pub fn summary(code: Code) -> String {
    markdown(code).lines().next().unwrap_or_default().to_owned()
}

/// Returns the section's text before its first example, on one line.
pub fn description(code: Code) -> String {
    let text = markdown(code);
    Vec::from_iter(text.split("```").next().unwrap_or_default().split_whitespace()).join(" ")
}

/// Returns the section with its examples indented instead of fenced.
pub fn for_terminal(code: Code) -> String {
    let (mut lines, mut is_example) = (Vec::new(), false);
    for line in markdown(code).lines() {
        match (line.starts_with("```"), is_example && !line.is_empty()) {
            (true, _) => is_example = !is_example,
            (false, true) => lines.push(format!("    {line}")),
            (false, false) => lines.push(line.to_owned()),
        }
    }
    lines.join("\n")
}
