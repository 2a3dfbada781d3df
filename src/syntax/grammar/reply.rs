//! The part of a model's reply that is its answer.

use std::ops::Range;

use memchr::memmem;

use super::statements::leads_to_plain_statement;
use crate::syntax::text;

/// A wrapped answer within a text.
pub struct Wrapped {
    /// The answer with its marks.
    pub whole: Range<usize>,
    pub content: Range<usize>,
}

/// Returns the part of a reply that counts, or `None` if the reply ends before its answer begins.
/// `is_picture` tells whether a code fence shows one board and nothing else.
pub fn answer_in(reply: &[u8], mut is_picture: impl FnMut(&[u8]) -> bool) -> Option<Range<usize>> {
    const THOUGHT_END: &[u8] = b"</think>";
    let lower = reply.to_ascii_lowercase();
    let start = memmem::rfind(&lower, THOUGHT_END).map_or(0, |end| end + THOUGHT_END.len());
    let is_unfinished = memmem::find(&lower[start..], b"<think>").is_some();
    if is_unfinished || (start > 0 && text::trim(&lower[start..]).is_empty()) {
        return None;
    }
    let mut answer = start..reply.len();
    // One mark may stand inside another, but hardly inside several.
    for _ in 0..4 {
        let Some(marked) = last_marked(&lower[answer.clone()]) else { break };
        answer = answer.start + marked.start..answer.start + marked.end;
    }
    if answer == (start..reply.len()) {
        let fences = fences(&reply[start..]);
        let mut contents =
            fences.iter().rev().map(|it| start + it.content.start..start + it.content.end);
        answer = contents.find(|content| !is_picture(&reply[content.clone()])).unwrap_or(answer);
    }
    Some(answer)
}

/// Returns the last marked answer in a text in lower case. A caption stays with its answer.
fn last_marked(text: &[u8]) -> Option<Range<usize>> {
    let wrapped =
        [last_box(text), last_tag(text)].into_iter().flatten().max_by_key(|it| it.whole.end);
    let from = wrapped.as_ref().map_or(0, |wrapped| wrapped.whole.end);
    let line_start =
        |at: usize| memchr::memrchr2(b'\n', b'\r', &text[..at]).map_or(0, |end| end + 1);
    let last_line = line_start(text.trim_ascii_end().len());
    if last_line >= from && text[last_line..].starts_with(b"####") {
        return Some(last_line + 4..text.len());
    }
    let is_caption = |&at: &usize| {
        let before = &text[at.saturating_sub(200)..at];
        let mut after = text[at + b"answer".len()..].iter().filter(|byte| !b"* ".contains(byte));
        after.next() == Some(&b':')
            && !before.last().is_some_and(u8::is_ascii_alphanumeric)
            && !before.ends_with(b"wrong ")
            && leads_to_plain_statement(
                text::lines(before).last().filter(|_| line_start(at) < at).unwrap_or_default(),
            )
    };
    let caption = memmem::rfind_iter(&text[from..], b"answer").map(|at| from + at).find(is_caption);
    caption.map(|at| at..text.len()).or(wrapped.map(|wrapped| wrapped.content))
}

/// Returns the last `\boxed{…}`, `<answer>…</answer>` or code fence in a line.
pub fn last_wrapped(line: &[u8]) -> Option<Wrapped> {
    memchr::memchr3(b'\\', b'<', b'`', line)?;
    let found = [last_box(line), last_tag(&line.to_ascii_lowercase()), fences(line).pop()];
    found.into_iter().flatten().max_by_key(|wrapped| wrapped.whole.end)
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

fn last_tag(lower: &[u8]) -> Option<Wrapped> {
    const OPEN: &[u8] = b"<answer>";
    const CLOSE: &[u8] = b"</answer>";
    let close = memmem::rfind(lower, CLOSE)?;
    let open = memmem::rfind(&lower[..close], OPEN)?;
    Some(Wrapped { whole: open..close + CLOSE.len(), content: open + OPEN.len()..close })
}

fn fences(text: &[u8]) -> Vec<Wrapped> {
    const FENCE: &[u8] = b"```";
    let marks: Vec<usize> = memmem::find_iter(text, FENCE).collect();
    let wrapped = |&[open, close]: &[usize; 2]| {
        // The rest of the opening line names a language.
        let start = open + FENCE.len();
        let language = memchr::memchr(b'\n', &text[start..close]).map_or(0, |end| end + 1);
        Wrapped { whole: open..close + FENCE.len(), content: start + language..close }
    };
    marks.as_chunks().0.iter().map(wrapped).collect()
}

/// Puts spaces in place of LaTeX's commands, such as `\text{…}` and `\rightarrow`.
pub fn erase_latex(content: &mut [u8]) {
    if !content.contains(&b'\\') {
        return;
    }
    let mut in_command = false;
    for byte in content {
        in_command = *byte == b'\\' || (in_command && byte.is_ascii_alphabetic());
        if in_command || b"{}$".contains(byte) {
            *byte = b' ';
        }
    }
}
