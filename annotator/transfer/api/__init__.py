"""The import and export API routes."""
