//! What each byte can mean in a board's text. A class is one bit, so that a set of classes can
//! describe a whole text.

/// A set of the classes below.
pub type Classes = u16;

// The classes that can mark the end of a row come first. The strongest has the lowest bit.
pub const LINE: Classes = 1;
pub const SLASH: Classes = 1 << 1;
const BAR: Classes = 1 << 2;
const SEMICOLON: Classes = 1 << 3;
pub const COMMA: Classes = 1 << 4;
pub const SPACE: Classes = 1 << 5;
pub const OPEN: Classes = 1 << 6;
pub const CLOSE: Classes = 1 << 7;
/// A dash or an underscore, which may be the blank or stand between cells.
pub const JOINER: Classes = 1 << 8;
/// A text with such a byte must be normalised before it is read.
pub const UNUSUAL: Classes = 1 << 9;

pub const BRACKET: Classes = OPEN | CLOSE;
/// Two of these in a row have an empty cell between them.
pub const SEPARATOR: Classes = SLASH | BAR | SEMICOLON | COMMA;
/// Everything that can stand between two cells.
pub const GAP: Classes = LINE | SEPARATOR | SPACE;

static CLASSES: [Classes; 256] = {
    let mut classes = [0; 256];
    let mut byte = 0;
    while byte < 256 {
        classes[byte] = match byte as u8 {
            b'\n' | b'\r' => LINE,
            b'/' => SLASH,
            b'|' => BAR,
            b';' => SEMICOLON,
            b',' => COMMA,
            b' ' | b'\t' | b'\'' | b'"' => SPACE,
            b'(' => OPEN | UNUSUAL,
            b'[' | b'{' => OPEN,
            b')' | b']' | b'}' => CLOSE,
            b'-' | b'_' => JOINER,
            0x80.. => UNUSUAL,
            _ => 0,
        };
        byte += 1;
    }
    classes
};

#[inline]
pub fn class(byte: u8) -> Classes {
    CLASSES[usize::from(byte)]
}

/// Tells whether `byte` is in any of `classes`.
#[inline]
pub fn is_in(byte: u8, classes: Classes) -> bool {
    class(byte) & classes != 0
}

/// Returns every class that occurs in `text`.
#[inline]
pub fn classes_in(text: &[u8]) -> Classes {
    text.iter().fold(0, |classes, &byte| classes | class(byte))
}

/// Returns the strongest separator among `classes`, or 0 if there is none.
pub fn strongest_separator(classes: Classes) -> Classes {
    let separators = classes & SEPARATOR;
    separators & separators.wrapping_neg()
}

/// Tells whether `text` has nothing but what can stand between cells.
pub fn is_gap(text: &[u8]) -> bool {
    text.iter().all(|&byte| is_in(byte, GAP))
}
