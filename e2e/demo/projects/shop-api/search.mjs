export function search(products, query) {
  return products.filter((product) => product.name.includes(query))
}
