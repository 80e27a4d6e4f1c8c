//! Loops over slices in chunks, which the compiler unrolls. In WebAssembly it would take one SIMD vector per iteration.

const CHUNK_LENGTH: usize = 8;

/// Replaces each of `values` with `update` of it and of its element of `operands`, as far as both reach.
#[inline(always)]
pub(crate) fn update_each<T: Copy>(values: &mut [f64], operands: &[T], update: impl Fn(f64, T) -> f64) {
    let length = values.len().min(operands.len());
    let (value_chunks, remaining_values) = values[..length].as_chunks_mut::<CHUNK_LENGTH>();
    let (operand_chunks, remaining_operands) = operands[..length].as_chunks::<CHUNK_LENGTH>();
    for (values, operands) in value_chunks.iter_mut().zip(operand_chunks) {
        *values = std::array::from_fn(|index| update(values[index], operands[index]));
    }
    for (value, &operand) in remaining_values.iter_mut().zip(remaining_operands) {
        *value = update(*value, operand);
    }
}
