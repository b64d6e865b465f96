/** The price of an order, in cents. */
export function total(items) {
  return items.reduce((sum, item) => sum + item.cents, 0)
}
