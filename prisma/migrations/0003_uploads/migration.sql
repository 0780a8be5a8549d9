-- CreateTable
CREATE TABLE "Upload" (
    "key" TEXT NOT NULL,
    "projectId" UUID NOT NULL,
    "textBlob" TEXT NOT NULL,
    "characters" INTEGER NOT NULL,
    "expiresAt" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "Upload_pkey" PRIMARY KEY ("key")
);

-- CreateIndex
CREATE INDEX "Upload_projectId_expiresAt_idx" ON "Upload"("projectId", "expiresAt");
