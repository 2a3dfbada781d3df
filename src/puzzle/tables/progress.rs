/// A function that a table's build calls now and then with the share of the work that is done.
pub type BuildProgress<'a> = &'a (dyn Fn(f64) + Sync);
