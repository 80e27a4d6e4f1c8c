//! The formats of statistical packages, which declare types, labels and missing values.

mod declarations;
pub(super) mod spss;
pub(super) mod stata;
