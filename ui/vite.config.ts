import react from "@vitejs/plugin-react";
import { defineConfig } from "vite";

export default defineConfig({
  plugins: [react()],
  // The content security policy allows no data: URLs, and the bundle never crosses a network.
  build: { assetsInlineLimit: 0, chunkSizeWarningLimit: 2000 },
});
