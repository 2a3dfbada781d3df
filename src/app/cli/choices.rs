//! The names and help texts of the values that flags choose among.

use clap::ValueEnum;
use clap::builder::PossibleValue;

use crate::app::commands::generate::{BoardStyle, CaseLayout};
use crate::app::commands::grade;
use crate::app::grading::report::Visibility;
use crate::app::read::InputKind;
use crate::app::write::{Extra, OutputKind};
use crate::puzzle::board::{CellOrder, Notation};
use crate::puzzle::engine::Engine;
use crate::puzzle::tables::patterns::Tier;

/// Does what deriving `ValueEnum` would, for a type that knows nothing of clap.
macro_rules! choices {
    ($kind:ty { $($variant:ident = $name:literal $(: $help:literal)?,)* }) => {
        impl ValueEnum for $kind {
            fn value_variants<'a>() -> &'a [Self] {
                &[$(Self::$variant),*]
            }

            fn to_possible_value(&self) -> Option<PossibleValue> {
                Some(match self {
                    $(Self::$variant => PossibleValue::new($name)$(.help($help))?,)*
                })
            }
        }
    };
}

choices!(Engine {
    Auto = "auto": "The cheapest for this batch",
    Bfs = "bfs": "A search from both ends for each board, up to 12 cells",
    Table = "table": "One search from the goal, then a lookup for each board, up to 12 cells",
    Ida = "ida": "IDA* with pattern databases, for any size",
});

choices!(Tier {
    Small = "small",
    Medium = "medium",
    Large = "large",
});

choices!(Notation {
    Blank = "blank": "u, d, l and r say where the blank goes",
    Tile = "tile": "u, d, l and r say where the tile goes",
    Number = "number": "The numbers of the tiles that move",
});

choices!(CellOrder {
    Rows = "rows",
    Columns = "columns",
});

choices!(InputKind {
    Auto = "auto",
    Lines = "lines",
    Csv = "csv",
    Jsonl = "jsonl",
    Json = "json",
    Grid = "grid",
});

choices!(OutputKind {
    Csv = "csv": "Comma-separated, with a header",
    Tsv = "tsv": "Tab-separated, with a header",
    Jsonl = "jsonl": "One JSON object on each line",
    Json = "json": "One JSON array of objects",
    Plain = "plain": "Only the move counts",
    Paths = "paths": "Only the paths",
});

choices!(Extra {
    Path = "path": "The optimal path that comes first in dictionary order",
    Status = "status": "solved, unsolvable, invalid or limit",
    Solutions = "solutions": "How many optimal paths there are",
    First = "first": "Every optimal first move",
    Bound = "bound": "The best proven lower bound",
    Nodes = "nodes": "The search effort",
    File = "file": "The name of the input",
    Manhattan = "manhattan": "The sum of the tiles' distances from their places in the goal",
    Misplaced = "misplaced": "How many tiles are not in their places in the goal",
});

choices!(grade::Format {
    Csv = "csv": "The gradebook, comma-separated",
    Tsv = "tsv": "The gradebook, tab-separated",
    Jsonl = "jsonl": "The gradebook as JSON Lines",
    Json = "json": "The gradebook as one JSON array",
    Gradescope = "gradescope": "Gradescope's results.json, for one submission",
    Junit = "junit": "JUnit XML, for one submission",
});

choices!(Visibility {
    Hidden = "hidden",
    AfterDueDate = "after-due-date",
    AfterPublished = "after-published",
    Visible = "visible",
});

choices!(BoardStyle {
    Spaced = "spaced": "2 3 4 1 5 0 7 6 8",
    Digits = "digits": "234150768, up to 10 cells",
    Commas = "commas": "2,3,4,1,5,0,7,6,8",
    List = "list": "[2, 3, 4, 1, 5, 0, 7, 6, 8]",
    Grid = "grid": "A line for each row, and an empty line between boards",
    SizedGrid = "sized-grid": "The same, with the size on a line above each board",
});

choices!(CaseLayout {
    Flat = "flat": "1.in and 1.out, 2.in and 2.out, ...",
    Kattis = "kattis": "data/sample and data/secret, with .in and .ans",
});
