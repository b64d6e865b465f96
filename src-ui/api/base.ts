export const ROUTES = '/plugin/squad/'
