//! A block of rows of the design matrix, and the products that dominate the time of a fit.
//!
//! A browser optimises a WebAssembly function only between calls, so the inner loops are never inlined.

use std::ops::Range;

use nalgebra::{DMatrix, DVector};

use crate::stats::regression::{Observations, ScaledDesignMatrix};
use lanes::{create_lanes, multiply_add, sum_lanes};

/// A block of 32 columns then takes 64 kB, and the columns of a tile stay in the L1 cache.
pub const BLOCK_ROW_COUNT: usize = 256;
/// A tile of the information matrix keeps its 4 × 2 sums and their operands in 16 SIMD registers.
const TILE_HEIGHT: usize = 4;
const TILE_WIDTH: usize = 2;

/// One value for each row of a block. The fixed length removes the bounds checks.
pub type BlockColumn = [f64; BLOCK_ROW_COUNT];

#[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
mod lanes {
    use std::arch::wasm32::{f64x2, f64x2_add, f64x2_extract_lane, f64x2_mul, v128};

    pub fn create_lanes(first: f64, second: f64) -> v128 {
        f64x2(first, second)
    }

    pub fn multiply_add(left: v128, right: v128, sum: v128) -> v128 {
        f64x2_add(f64x2_mul(left, right), sum)
    }

    pub fn sum_lanes(lanes: v128) -> f64 {
        f64x2_extract_lane::<0>(lanes) + f64x2_extract_lane::<1>(lanes)
    }
}

/// The same operations in the same order, so that every target rounds alike.
#[cfg(not(all(target_arch = "wasm32", target_feature = "simd128")))]
mod lanes {
    pub fn create_lanes(first: f64, second: f64) -> [f64; 2] {
        [first, second]
    }

    pub fn multiply_add(left: [f64; 2], right: [f64; 2], sum: [f64; 2]) -> [f64; 2] {
        [left[0] * right[0] + sum[0], left[1] * right[1] + sum[1]]
    }

    pub fn sum_lanes(lanes: [f64; 2]) -> f64 {
        lanes[0] + lanes[1]
    }
}

pub struct RowBlock {
    /// The intercept, the covariates, then zeros up to a multiple of [`TILE_HEIGHT`].
    columns: Vec<BlockColumn>,
    weighted_columns: Box<[BlockColumn; TILE_HEIGHT]>,
    coefficient_count: usize,
    row_count: usize,
}

impl RowBlock {
    pub fn new(coefficient_count: usize) -> Self {
        let mut columns = vec![[0.0; BLOCK_ROW_COUNT]; coefficient_count.next_multiple_of(TILE_HEIGHT)];
        columns[0].fill(1.0);
        Self {
            columns,
            weighted_columns: Box::new([[0.0; BLOCK_ROW_COUNT]; TILE_HEIGHT]),
            coefficient_count,
            row_count: 0,
        }
    }

    /// Reads at most [`BLOCK_ROW_COUNT`] `rows`. Later rows keep stale values, so their factors must be 0.
    #[inline(never)]
    pub fn load_rows(&mut self, matrix: &ScaledDesignMatrix<'_, impl Observations + ?Sized>, rows: Range<usize>) {
        self.row_count = rows.len();
        for index in 1..self.coefficient_count {
            matrix.fill_column(index, rows.start, &mut self.columns[index][..rows.len()]);
        }
    }

    /// Xβ.
    #[inline(never)]
    pub fn compute_log_odds(&self, beta: &DVector<f64>) -> BlockColumn {
        let get_coefficient = |index: usize| beta.get(index).copied().unwrap_or(0.0);
        let mut log_odds = [0.0; BLOCK_ROW_COUNT];
        for (tile_index, tile) in self.columns.as_chunks::<TILE_HEIGHT>().0.iter().enumerate() {
            let factors: [f64; TILE_HEIGHT] =
                std::array::from_fn(|offset| get_coefficient(tile_index * TILE_HEIGHT + offset));
            for (row, value) in log_odds.iter_mut().enumerate() {
                for (column, factor) in tile.iter().zip(factors) {
                    *value += factor * column[row];
                }
            }
        }
        log_odds
    }

    /// Adds X′ `row_scores` to `score`.
    pub fn add_score(&self, row_scores: &BlockColumn, score: &mut DVector<f64>) {
        let tiles = self.columns.as_chunks::<TILE_HEIGHT>().0;
        for (tile, sums) in tiles.iter().zip(score.as_mut_slice().chunks_mut(TILE_HEIGHT)) {
            let [products] = multiply_tile(tile, std::array::from_ref(row_scores), self.row_count);
            for (sum, product) in sums.iter_mut().zip(products) {
                *sum += product;
            }
        }
    }

    /// Adds X′ diag(`row_weights`) X to the lower triangle of `information`. The upper triangle is left undefined.
    #[inline(never)]
    pub fn add_information(&mut self, row_weights: &BlockColumn, information: &mut DMatrix<f64>) {
        for first_row in (0..self.coefficient_count).step_by(TILE_HEIGHT) {
            for (weighted, column) in self.weighted_columns.iter_mut().zip(&self.columns[first_row..]) {
                for ((product, value), weight) in weighted.iter_mut().zip(column).zip(row_weights) {
                    *product = value * weight;
                }
            }
            let tiles = self.columns[..first_row + TILE_HEIGHT].as_chunks::<TILE_WIDTH>().0;
            for (tile_index, tile) in tiles.iter().enumerate() {
                let products = multiply_tile(&self.weighted_columns, tile, self.row_count);
                for (column, products) in (tile_index * TILE_WIDTH..self.coefficient_count).zip(products) {
                    for (row, product) in (first_row..self.coefficient_count).zip(products) {
                        information[(row, column)] += product;
                    }
                }
            }
        }
    }
}

/// The dot product of each of `right` with each of `left`, over `row_count` rows rounded up to an even number.
#[inline(never)]
fn multiply_tile<const WIDTH: usize>(
    left: &[BlockColumn; TILE_HEIGHT],
    right: &[BlockColumn; WIDTH],
    row_count: usize,
) -> [[f64; TILE_HEIGHT]; WIDTH] {
    let mut sums = [[create_lanes(0.0, 0.0); TILE_HEIGHT]; WIDTH];
    for pair_index in 0..row_count.div_ceil(2).min(BLOCK_ROW_COUNT / 2) {
        let load_pair = |column: &BlockColumn| create_lanes(column[2 * pair_index], column[2 * pair_index + 1]);
        for (left_index, left_column) in left.iter().enumerate() {
            let left_pair = load_pair(left_column);
            for (right_column, sums) in right.iter().zip(&mut sums) {
                sums[left_index] = multiply_add(left_pair, load_pair(right_column), sums[left_index]);
            }
        }
    }
    sums.map(|sums| sums.map(sum_lanes))
}
