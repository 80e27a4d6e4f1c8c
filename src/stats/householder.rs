//! Updates the R factor of a QR factorisation with further rows (Golub and Van Loan 2013, section 6.5).
//!
//! nalgebra would factorise R stacked on the rows, without SIMD, in three times the time.

use nalgebra::DMatrix;

use super::elementwise::update_each;

/// The squares of a smaller column could underflow, so that its reflection would not be orthogonal.
const MIN_SQUARED_NORM: f64 = 1e-280;
/// Independent sums let a dot product use SIMD.
const LANE_COUNT: usize = 8;

/// Replaces the upper triangular `r` with the R factor of `r` stacked on `rows`. Its diagonal stays non-negative.
///
/// The values of `rows` are of order 1 at most, and a part of a column below 10⁻¹⁴⁰ is taken for 0.
// A browser optimises a WebAssembly function only between calls, so the loops stay out of the caller.
#[inline(never)]
pub(super) fn append_rows(r: &mut DMatrix<f64>, mut rows: DMatrix<f64>) {
    let row_count = rows.nrows();
    for pivot in 0..r.ncols() {
        let (reflector, later_columns) = rows.as_mut_slice()[pivot * row_count..].split_at_mut(row_count);
        let squared_norm = compute_dot_product(reflector, reflector);
        if squared_norm < MIN_SQUARED_NORM {
            continue;
        }
        let diagonal = r[(pivot, pivot)];
        let norm = (diagonal * diagonal + squared_norm).sqrt();
        // The reflection is I − vv′ / (norm × head), for v = (head, reflector). Row `pivot` is then negated.
        let head = diagonal + norm;
        r[(pivot, pivot)] = norm;
        for (index, column) in (pivot + 1..).zip(later_columns.chunks_exact_mut(row_count)) {
            let factor = (head * r[(pivot, index)] + compute_dot_product(reflector, column)) / (norm * head);
            r[(pivot, index)] = factor * head - r[(pivot, index)];
            subtract_multiple(column, factor, reflector);
        }
    }
}

#[inline(never)]
fn compute_dot_product(left: &[f64], right: &[f64]) -> f64 {
    let (left_chunks, left_remainder) = left.as_chunks::<LANE_COUNT>();
    let (right_chunks, right_remainder) = right.as_chunks::<LANE_COUNT>();
    let mut sums = [0.0; LANE_COUNT];
    for (left_chunk, right_chunk) in left_chunks.iter().zip(right_chunks) {
        sums = std::array::from_fn(|lane| sums[lane] + left_chunk[lane] * right_chunk[lane]);
    }
    let remaining_products = left_remainder.iter().zip(right_remainder).map(|(x, y)| x * y);
    sums.into_iter().chain(remaining_products).sum()
}

/// Subtracts `factor` times each of `subtrahends` from its element of `values`.
#[inline(never)]
pub(super) fn subtract_multiple(values: &mut [f64], factor: f64, subtrahends: &[f64]) {
    update_each(values, subtrahends, |value, subtrahend| value - factor * subtrahend);
}

#[cfg(test)]
mod tests {
    use rand::RngExt;

    use super::*;
    use crate::stats::random::create_seeded_rng;

    fn factorise_in_blocks(matrix: &DMatrix<f64>, block_row_count: usize) -> DMatrix<f64> {
        let mut r = DMatrix::zeros(matrix.ncols(), matrix.ncols());
        for first_row in (0..matrix.nrows()).step_by(block_row_count) {
            let row_count = block_row_count.min(matrix.nrows() - first_row);
            append_rows(&mut r, matrix.rows(first_row, row_count).into_owned());
        }
        r
    }

    #[test]
    fn blocks_of_any_size_give_the_r_factor_of_nalgebra() {
        let mut rng = create_seeded_rng(1, &[]);
        for _ in 0..50 {
            let column_count = rng.random_range(1..12);
            let row_count = rng.random_range(2 * column_count..100);
            let matrix = DMatrix::from_fn(row_count, column_count, |_, _| rng.random_range(-1.0..1.0));
            let r = factorise_in_blocks(&matrix, rng.random_range(1..40));
            assert!((r - matrix.qr().r()).amax() < 1e-12);
        }
    }

    #[test]
    fn columns_that_are_constant_within_a_block_keep_their_cross_products() {
        // The indicators of 40 categories, in rows that are sorted by category.
        let matrix = DMatrix::from_fn(
            4000,
            40,
            |row, column| {
                if column == 0 || column == row / 100 { 1.0 } else { -1.0 }
            },
        );
        let r = factorise_in_blocks(&matrix, 77);
        assert!((r.tr_mul(&r) - matrix.tr_mul(&matrix)).amax() < 1e-9);
    }
}
