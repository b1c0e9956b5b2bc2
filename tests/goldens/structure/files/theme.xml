<svg xmlns="http://www.w3.org/2000/svg">
  <style>.warm { stop-color: #e80 }</style>
  <linearGradient id="sky"><stop stop-color="#06c"/><stop class="warm" offset="1"/></linearGradient>
  <pattern id="dots" width="10" height="10" patternUnits="userSpaceOnUse"><circle cx="5" cy="5" r="3" fill="url(#sky)"/></pattern>
  <marker id="arrow" viewBox="0 0 10 10" refX="5" refY="5" orient="auto"><path d="M0 0 10 5 0 10z" fill="context-stroke"/></marker>
  <clipPath id="diamond" clipPathUnits="objectBoundingBox"><path d="M.5 0 1 .5 .5 1 0 .5z"/></clipPath>
  <mask id="hole" maskContentUnits="objectBoundingBox"><path d="M0 0h1v1H0zM.3.3v.4h.4V.3z" fill="white"/></mask>
  <filter id="soft"><feGaussianBlur stdDeviation="2"/></filter>
</svg>
