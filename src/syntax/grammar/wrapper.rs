//! The marks that a model is asked to put around its answer.

use std::ops::Range;

use memchr::memmem;

/// Where a text has a wrapped answer.
pub struct Wrapped {
    /// The answer with its marks.
    pub whole: Range<usize>,
    pub content: Range<usize>,
}

/// The last `\boxed{…}`, `<answer>…</answer>` or code fence in the text.
pub fn last_wrapped(text: &[u8]) -> Option<Wrapped> {
    memchr::memchr3(b'\\', b'<', b'`', text)?;
    [last_box(text), last_tag(text), last_fence(text)]
        .into_iter()
        .flatten()
        .max_by_key(|wrapped| wrapped.whole.end)
}

fn last_box(text: &[u8]) -> Option<Wrapped> {
    const OPEN: &[u8] = b"\\boxed{";
    let start = memmem::rfind(text, OPEN)?;
    let mut depth = 0;
    for (at, &byte) in text.iter().enumerate().skip(start + OPEN.len()) {
        match byte {
            b'{' => depth += 1,
            b'}' if depth > 0 => depth -= 1,
            b'}' => return Some(Wrapped { whole: start..at + 1, content: start + OPEN.len()..at }),
            _ => {}
        }
    }
    None
}

fn last_tag(text: &[u8]) -> Option<Wrapped> {
    const OPEN: &[u8] = b"<answer>";
    const CLOSE: &[u8] = b"</answer>";
    let lower = text.to_ascii_lowercase();
    let close = memmem::rfind(&lower, CLOSE)?;
    let open = memmem::rfind(&lower[..close], OPEN)?;
    Some(Wrapped { whole: open..close + CLOSE.len(), content: open + OPEN.len()..close })
}

fn last_fence(text: &[u8]) -> Option<Wrapped> {
    const FENCE: &[u8] = b"```";
    let fences: Vec<usize> = memmem::find_iter(text, FENCE).collect();
    let &[open, close] = fences.as_chunks().0.last()?;
    let mut start = open + FENCE.len();
    // The rest of the opening line names a language.
    if let Some(line_end) = memchr::memchr(b'\n', &text[start..close]) {
        start += line_end + 1;
    }
    Some(Wrapped { whole: open..close + FENCE.len(), content: start..close })
}

/// A wrapper's content without LaTeX's commands, such as `\text{…}` and `\rightarrow`.
pub fn without_latex(content: &[u8]) -> Vec<u8> {
    if !content.contains(&b'\\') {
        return content.to_vec();
    }
    let mut plain = Vec::new();
    let mut in_command = false;
    for &byte in content {
        in_command = byte == b'\\' || (in_command && byte.is_ascii_alphabetic());
        plain.push(if in_command || b"{}$".contains(&byte) { b' ' } else { byte });
    }
    plain
}
