export function inStock(product, wanted) {
  return product.stock > wanted
}
