export function formatPrice(cents) {
  return String(cents)
}
